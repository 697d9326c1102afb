/* The product chooses its device, warns and drops a device once in a process, so each scenario runs
 * in a process of its own: a fork of this one, which has started GEGL but never OpenCL. */
#pragma once

#include "layer/layer.h"
#include "support/support.h"

typedef struct
{
  void (*run) (gconstpointer data);
  gconstpointer data;
  const char *device;   /* GEGL_GPU_DEVICE; NULL is "opencl". */
  const char *traits;   /* The layer's; see LayerTraits. */
  const char *variable; /* One more for the environment: "NAME=value". */
  int threads;          /* GEGL's; 0 is 3. */
  gboolean is_mapped;   /* PoCL shares the host's memory. Without this it is staged, like a card. */
  gboolean remembers;   /* Without this, "auto" starts with an empty cache. */
} Scenario;

typedef struct
{
  const char *path;
  Scenario scenario;
} ScenarioTest;

/* In a scenario's process. */
extern const LayerControls *layer;

/* In place of ggpu_test_init(). */
void scenarios_init (int *argc, char ***argv);

/* The tests must stay in memory. */
void scenarios_add (const ScenarioTest *tests, gsize count);

/* Fails the test unless the scenario's process ends well. */
void scenario_run (const Scenario *scenario);
GPid scenario_start (const Scenario *scenario);
gboolean scenario_wait (GPid pid);

/* Fails unless the product has warned `count` times since the last call, the last time with
 * `words` in it. A scenario fails if it ends with a warning that it hasn't taken. */
void scenario_take_warnings (guint count, const char *words);
guint scenario_count_warnings (void);

/* Changes GEGL_GPU_TEST_PACE, which the scenario's `variable` must have set. */
void scenario_set_pace (const char *pace);

/* Spares later scenarios the loading of PoCL's libraries, which takes longer than their work. */
void scenarios_load_driver (void);

/* Zeroed memory that the scenarios share with this process, for the life of the program. */
gpointer scenarios_share (gsize size);

/* The product's cache of programs, in a folder that is this program's alone. */
const char *scenarios_cache_folder (void);
void scenarios_clear_cache (void);

/* The groups of tests, one file each. */
void absence_tests_add (void);
void cache_tests_add (void);
void choice_tests_add (void);
void device_tests_add (void);
void kernel_sweep_tests_add (void);
void library_sweep_tests_add (void);
void memory_tests_add (void);
void start_tests_add (void);
void stress_tests_add (void);
void sweep_tests_add (void);
