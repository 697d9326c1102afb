/* Keeps the process from running a driver's destructors while another thread is still inside that
 * driver: exit() waits, for a bounded time, until each hold is released. */
#pragma once

#include <glib.h>

/* Call on the thread that starts the other. */
void ggpu_exit_guard_hold (void);

/* Runs `function` on a thread of its own, under a hold. FALSE if no thread can be had. */
gboolean ggpu_exit_guard_spawn (const char *name, GThreadFunc function, gpointer data);

/* Call after loading a library, whose destructors would otherwise run before the wait. */
void ggpu_exit_guard_renew (void);

void ggpu_exit_guard_release (void);

/* Whether an exit is waiting, so that work which can be left should be. */
gboolean ggpu_exit_guard_is_waiting (void);
