#include "cl/programs.h"

#include "cl/source.h"

#include <string.h>

enum
{
  MOST_THREADS = 8 /* A compiler may take some hundred MiB in each. */
};

struct GgpuPrograms
{
  cl_context context;
  const GgpuDevice *device;

  GMutex mutex;
  GCond has_built;
  GHashTable *built;    /* By recipe. */
  GHashTable *building; /* A set of recipes. */
  GQueue queue;
  int n_queued;
};

char *
ggpu_recipe_new (const char *definitions, const char *files)
{
  return g_strconcat (definitions, files, NULL);
}

/* See kernels/dialect.h. */
static const char *
device_definitions (const GgpuDevice *device)
{
  return device->vendor_id == GGPU_VENDOR_AMD     ? "#define VENDOR_AMD\n"
         : device->vendor_id == GGPU_VENDOR_INTEL ? "#define VENDOR_INTEL\n"
                                                  : "";
}

static char *
recipe_source (const char *recipe, const GgpuDevice *device)
{
  const char *last_break = strrchr (recipe, '\n');
  const char *files = last_break ? last_break + 1 : recipe;
  GString *source = g_string_new (device_definitions (device));

  g_string_append_len (source, recipe, files - recipe);
  ggpu_source_append (source, files);
  return g_string_free (source, FALSE);
}

GgpuPrograms *
ggpu_programs_new (cl_context context, const GgpuDevice *device)
{
  GgpuPrograms *programs = g_new0 (GgpuPrograms, 1);

  programs->context = context;
  programs->device = device;
  programs->built
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)ggpu_program_free);
  programs->building = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_mutex_init (&programs->mutex);
  g_cond_init (&programs->has_built);
  return programs;
}

void
ggpu_programs_free (GgpuPrograms *programs)
{
  g_hash_table_unref (programs->built);
  g_hash_table_unref (programs->building);
  g_queue_clear_full (&programs->queue, g_free);
  g_mutex_clear (&programs->mutex);
  g_cond_clear (&programs->has_built);
  g_free (programs);
}

GgpuProgram *
ggpu_programs_find (GgpuPrograms *programs, const char *recipe)
{
  g_mutex_lock (&programs->mutex);

  GgpuProgram *program = g_hash_table_lookup (programs->built, recipe);

  g_mutex_unlock (&programs->mutex);
  return program;
}

/* Whether it falls to this thread. If another is at it, this waits for the outcome. */
static gboolean
programs_claim (GgpuPrograms *programs, const char *recipe)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&programs->mutex);

  while (g_hash_table_contains (programs->building, recipe))
    g_cond_wait (&programs->has_built, &programs->mutex);
  return !g_hash_table_contains (programs->built, recipe)
         && g_hash_table_add (programs->building, g_strdup (recipe));
}

static gboolean
programs_build_one (GgpuPrograms *programs, const char *recipe, int *compiles, GError **error)
{
  if (!programs_claim (programs, recipe))
    return TRUE;

  g_autofree char *source = recipe_source (recipe, programs->device);
  gboolean compiled;
  GgpuProgram *program = ggpu_program_new (programs->context, programs->device, source,
                                           "-cl-std=CL1.2 -w", &compiled, error);

  g_mutex_lock (&programs->mutex);
  *compiles += compiled;
  if (program)
    g_hash_table_insert (programs->built, g_strdup (recipe), program);
  g_hash_table_remove (programs->building, recipe);
  g_cond_broadcast (&programs->has_built);
  g_mutex_unlock (&programs->mutex);
  return program != NULL;
}

/* Recipes that threads take in turn. */
typedef struct
{
  GgpuPrograms *programs;
  char *const *recipes;
  int n_recipes;
  int *compiles;
  int next;
} Build;

/* Returns a GError, after which the other threads take no more. */
static gpointer
build_work (gpointer data)
{
  Build *build = data;
  GError *error = NULL;

  for (int i; (i = g_atomic_int_add (&build->next, 1)) < build->n_recipes;)
    if (!programs_build_one (build->programs, build->recipes[i], build->compiles, &error))
      g_atomic_int_set (&build->next, build->n_recipes);
  return error;
}

/* OpenCL allows builds on several threads, but Oclgrind crashes at them. */
static int
device_count_compilers (const GgpuDevice *device)
{
  return g_str_equal (device->platform, "Oclgrind")
             ? 1
             : MIN ((int)g_get_num_processors (), MOST_THREADS);
}

gboolean
ggpu_programs_build (GgpuPrograms *programs, char *const *recipes, int n_recipes, int *compiles,
                     GError **error)
{
  Build build = { programs, recipes, n_recipes, compiles };
  int n_helpers = MIN (n_recipes, device_count_compilers (programs->device)) - 1;
  GThread *helpers[MOST_THREADS] = { NULL };

  for (int i = 0; i < n_helpers; i++)
    helpers[i] = g_thread_try_new ("gegl-gpu compile", build_work, &build, NULL);

  GError *first = build_work (&build);

  for (int i = 0; i < n_helpers; i++)
    {
      g_autoptr (GError) other = helpers[i] ? g_thread_join (helpers[i]) : NULL;

      if (!first)
        first = g_steal_pointer (&other);
    }
  if (first)
    g_propagate_error (error, first);
  return !first;
}

void
ggpu_programs_queue (GgpuPrograms *programs, char *recipe)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&programs->mutex);

  if (g_hash_table_contains (programs->built, recipe)
      || g_queue_find_custom (&programs->queue, recipe, (GCompareFunc)strcmp))
    {
      g_free (recipe);
      return;
    }
  g_queue_push_head (&programs->queue, recipe);
  g_atomic_int_inc (&programs->n_queued);
}

int
ggpu_programs_count_queued (GgpuPrograms *programs)
{
  return g_atomic_int_get (&programs->n_queued);
}

gboolean
ggpu_programs_build_queued (GgpuPrograms *programs, int *compiles, GError **error)
{
  g_mutex_lock (&programs->mutex);
  while (g_hash_table_size (programs->building) > 0)
    g_cond_wait (&programs->has_built, &programs->mutex);

  g_autofree char *recipe = g_queue_pop_head (&programs->queue);

  g_mutex_unlock (&programs->mutex);
  if (!recipe)
    return TRUE;

  gboolean success = programs_build_one (programs, recipe, compiles, error);

  g_atomic_int_add (&programs->n_queued, -1);
  return success;
}

gboolean
ggpu_programs_build_all_queued (GgpuPrograms *programs, int *compiles, GError **error)
{
  g_autoptr (GPtrArray) recipes = g_ptr_array_new_with_free_func (g_free);

  g_mutex_lock (&programs->mutex);
  while (programs->queue.length > 0)
    g_ptr_array_add (recipes, g_queue_pop_head (&programs->queue));
  g_mutex_unlock (&programs->mutex);

  const int n_recipes = (int)recipes->len;
  gboolean success
      = ggpu_programs_build (programs, (char **)recipes->pdata, n_recipes, compiles, error);

  g_atomic_int_add (&programs->n_queued, -n_recipes);
  return success;
}
