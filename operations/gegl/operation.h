/* The base of all our operations. It holds the settings, and tells the user of bad ones. */
#pragma once

#include "filters/filters.h"

#include <gegl-plugin.h>

/* G_DECLARE_DERIVABLE_TYPE wants this of the parent, and GEGL doesn't give it. */
typedef GeglOperationFilter GgpuOperationParent;
typedef GeglOperationFilterClass GgpuOperationParentClass;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuOperationParent, g_object_unref)

/* The switch that shows a dialog's advanced controls. No plan depends on it. */
#define GGPU_MORE_SETTINGS "more-settings"

#define GGPU_TYPE_OPERATION (ggpu_operation_get_type ())
G_DECLARE_DERIVABLE_TYPE (GgpuOperation, ggpu_operation, GGPU, OPERATION, GgpuOperationParent)

struct _GgpuOperationClass
{
  GeglOperationFilterClass parent_class;
  const GgpuDescription *description; /* This and the properties come from register.h. */
  guint n_properties;

  /* Optional. A property was set: forget what was made from the settings. */
  void (*changed) (GgpuOperation *self);

  /* Optional. The error is about to be read: bring it up to date. */
  void (*check) (GgpuOperation *self);
};

/* Takes `pspec`. Dialogs show properties in the order of these calls. */
void ggpu_operation_class_add_property (GgpuOperationClass *klass, GParamSpec *pspec);

/* The name without its namespace, such as "gpu-min". */
const char *ggpu_operation_name (GgpuOperation *self);

GgpuSettings *ggpu_operation_settings (gpointer self);

/* Sets what the "error" property shows; NULL clears it. Safe in prepare() and in any thread. */
void ggpu_operation_set_error (GgpuOperation *self, const GError *error);

/* For process(): hands the input on unchanged, and warns of the error unless it already has.
 * Warning any sooner would catch hosts that set properties one by one half-way through. */
void ggpu_operation_pass_through (GgpuOperation *self, GeglOperationContext *context);

/* Attaches `source` to the main loop, and returns it. `function` gets a GWeakRef to the operation.
 */
GSource *ggpu_operation_attach_source (GgpuOperation *self, GSource *source, GSourceFunc function);
