#include "gegl/operation.h"

#include "gegl/gimp.h"

typedef enum
{
  MESSAGE_ERROR,
  MESSAGE_HINT,
  N_MESSAGES
} Message;

/* Each message is two properties: its text, and whether there is any. */
static const struct
{
  const char *text;
  const char *flag;
} message_names[N_MESSAGES] = { { "error", "has-error" }, { "hint", "has-hint" } };

typedef struct
{
  GgpuSettings settings;

  GMutex mutex; /* Guards the rest. */
  char *error;
  char *hint; /* NULL until it is read after a planning, so that only dialogs pay for it. */
  char *shown[N_MESSAGES]; /* The properties as the host last knew them. NULL is empty. */
  gboolean shown_any[N_MESSAGES];
  gboolean warned;
  GSource *idle;
} GgpuOperationPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (GgpuOperation, ggpu_operation, GEGL_TYPE_OPERATION_FILTER)

static void
weak_ref_free (gpointer ref)
{
  g_weak_ref_clear (ref);
  g_free (ref);
}

GSource *
ggpu_operation_attach_source (GgpuOperation *self, GSource *source, GSourceFunc function)
{
  GWeakRef *ref = g_new (GWeakRef, 1);

  g_weak_ref_init (ref, self);
  g_source_set_priority (source, G_PRIORITY_HIGH_IDLE);
  g_source_set_callback (source, function, ref, weak_ref_free);
  g_source_attach (source, NULL);
  return source;
}

static char *
message_dup (GgpuOperation *self, Message message)
{
  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (self);
  const GgpuOperationClass *klass = GGPU_OPERATION_GET_CLASS (self);
  const GgpuDescription *description = klass->description;

  if (klass->check)
    klass->check (self);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->mutex);

  if (message == MESSAGE_HINT && !priv->hint)
    {
      char *hint = description->hint && !*priv->error ? description->hint (&priv->settings) : NULL;

      priv->hint = hint ? hint : g_strdup ("");
    }

  char *text = g_strdup (message == MESSAGE_HINT ? priv->hint : priv->error);

  ggpu_gimp_break_lines (text);
  return text;
}

static void
message_show (GgpuOperation *self, Message message)
{
  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (self);
  char *text = message_dup (self, message);

  g_mutex_lock (&priv->mutex);
  gboolean is_news = !g_str_equal (text, priv->shown[message] ? priv->shown[message] : "")
                     || priv->shown_any[message] != (*text != '\0');
  g_free (priv->shown[message]);
  priv->shown[message] = text;
  priv->shown_any[message] = *text != '\0';
  g_mutex_unlock (&priv->mutex);

  if (is_news)
    {
      g_object_notify (G_OBJECT (self), message_names[message].text);
      g_object_notify (G_OBJECT (self), message_names[message].flag);
    }
}

static gboolean
messages_show (gpointer ref)
{
  g_autoptr (GgpuOperation) self = g_weak_ref_get (ref);
  if (!self)
    return G_SOURCE_REMOVE;

  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (self);

  g_mutex_lock (&priv->mutex);
  g_clear_pointer (&priv->idle, g_source_unref);
  g_mutex_unlock (&priv->mutex);

  for (Message message = 0; message < N_MESSAGES; message++)
    message_show (self, message);
  return G_SOURCE_REMOVE;
}

/* A notification from inside prepare() deadlocks, and dialogs want theirs in the main thread. */
static void
messages_show_later (GgpuOperation *self)
{
  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (self);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->mutex);

  if (!priv->idle)
    priv->idle = ggpu_operation_attach_source (self, g_idle_source_new (), messages_show);
}

void
ggpu_operation_set_error (GgpuOperation *self, const GError *error)
{
  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (self);
  char *message = g_utf8_make_valid (error ? error->message : "", -1);

  g_mutex_lock (&priv->mutex);
  gboolean is_news = !g_str_equal (message, priv->error);
  g_free (priv->error);
  priv->error = message;
  priv->warned = priv->warned && !is_news;
  g_clear_pointer (&priv->hint, g_free);
  g_mutex_unlock (&priv->mutex);

  if (is_news || GGPU_OPERATION_GET_CLASS (self)->description->hint)
    messages_show_later (self);
}

void
ggpu_operation_pass_through (GgpuOperation *self, GeglOperationContext *context)
{
  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (self);

  g_mutex_lock (&priv->mutex);
  g_autofree char *message = priv->warned ? NULL : g_strdup (priv->error);
  priv->warned = TRUE;
  g_mutex_unlock (&priv->mutex);

  if (message && *message)
    g_warning ("%s: %s", ggpu_operation_name (self), message);
  gegl_operation_context_set_object (context, "output",
                                     gegl_operation_context_get_object (context, "input"));
}

static void
setting_set (GgpuSetting *setting, const GValue *value)
{
  switch (setting->property.kind)
    {
    case GGPU_PROPERTY_BOOLEAN:
      setting->number = g_value_get_boolean (value);
      break;
    case GGPU_PROPERTY_INT:
      setting->number = g_value_get_int (value);
      break;
    case GGPU_PROPERTY_DOUBLE:
      setting->number = g_value_get_double (value);
      break;
    case GGPU_PROPERTY_ENUM:
      setting->number = g_value_get_enum (value);
      break;
    case GGPU_PROPERTY_COLOR:
      g_set_object (&setting->color, g_value_get_object (value));
      break;
    default:
      g_free (setting->text);
      setting->text = g_value_dup_string (value);
    }
}

static void
setting_get (const GgpuSetting *setting, GValue *value)
{
  switch (setting->property.kind)
    {
    case GGPU_PROPERTY_BOOLEAN:
      g_value_set_boolean (value, setting->number != 0);
      break;
    case GGPU_PROPERTY_INT:
      g_value_set_int (value, (int)setting->number);
      break;
    case GGPU_PROPERTY_DOUBLE:
      g_value_set_double (value, setting->number);
      break;
    case GGPU_PROPERTY_ENUM:
      g_value_set_enum (value, (int)setting->number);
      break;
    case GGPU_PROPERTY_COLOR:
      g_value_set_object (value, setting->color);
      break;
    default:
      g_value_set_string (value, setting->text);
    }
}

/* Of a property that is no setting. */
static Message
message_of (const GParamSpec *pspec)
{
  return g_str_has_suffix (pspec->name, message_names[MESSAGE_HINT].text) ? MESSAGE_HINT
                                                                          : MESSAGE_ERROR;
}

/* Hosts save and restore a message like a setting. That only tells us what they are showing. */
static void
message_set (GgpuOperation *self, Message message, const GValue *value)
{
  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (self);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->mutex);

  if (G_VALUE_HOLDS_BOOLEAN (value))
    priv->shown_any[message] = g_value_get_boolean (value);
  else
    {
      g_free (priv->shown[message]);
      priv->shown[message] = g_value_dup_string (value);
    }
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GgpuOperation *self = GGPU_OPERATION (object);
  GgpuSetting *setting = ggpu_settings_find (ggpu_operation_settings (self), pspec->name);

  if (!setting)
    message_set (self, message_of (pspec), value);
  else
    {
      setting_set (setting, value);
      if (GGPU_OPERATION_GET_CLASS (self)->changed
          && !g_str_equal (pspec->name, GGPU_MORE_SETTINGS))
        GGPU_OPERATION_GET_CLASS (self)->changed (self);
    }
  messages_show_later (self);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  const GgpuSetting *setting = ggpu_settings_find (ggpu_operation_settings (object), pspec->name);
  g_autofree char *text
      = setting ? NULL : message_dup (GGPU_OPERATION (object), message_of (pspec));

  if (setting)
    setting_get (setting, value);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, *text != '\0');
  else
    g_value_set_string (value, text);
}

void
ggpu_operation_class_add_property (GgpuOperationClass *klass, GParamSpec *pspec)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  g_object_class_install_property (object_class, ++klass->n_properties, pspec);
}

const char *
ggpu_operation_name (GgpuOperation *self)
{
  return strchr (GEGL_OPERATION_GET_CLASS (self)->name, ':') + 1;
}

GgpuSettings *
ggpu_operation_settings (gpointer self)
{
  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (GGPU_OPERATION (self));

  return &priv->settings;
}

static void
attach (GeglOperation *operation)
{
  GEGL_OPERATION_CLASS (ggpu_operation_parent_class)->attach (operation);
  if (GGPU_OPERATION_GET_CLASS (operation)->description->has_aux)
    {
      g_autoptr (GParamSpec) pad = g_param_spec_ref_sink (
          g_param_spec_object ("aux", _ ("Second picture"), _ ("The filter's second input"),
                               GEGL_TYPE_BUFFER, G_PARAM_READWRITE | GEGL_PARAM_PAD_INPUT));

      gegl_operation_create_pad (operation, pad);
    }
}

static void
finalize (GObject *object)
{
  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (GGPU_OPERATION (object));

  if (priv->idle)
    g_source_destroy (priv->idle);
  g_clear_pointer (&priv->idle, g_source_unref);
  ggpu_settings_clear (&priv->settings);
  g_free (priv->error);
  g_free (priv->hint);
  for (Message message = 0; message < N_MESSAGES; message++)
    g_free (priv->shown[message]);
  g_mutex_clear (&priv->mutex);
  G_OBJECT_CLASS (ggpu_operation_parent_class)->finalize (object);
}

static void
ggpu_operation_init (GgpuOperation *self)
{
  GgpuOperationPrivate *priv = ggpu_operation_get_instance_private (self);

  g_mutex_init (&priv->mutex);
  priv->error = g_strdup ("");
}

static void
ggpu_operation_class_init (GgpuOperationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GEGL_OPERATION_CLASS (klass)->attach = attach;

  /* The executor has threads of its own, and a device wants the whole request. */
  GEGL_OPERATION_CLASS (klass)->threaded = FALSE;
}
