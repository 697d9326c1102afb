/* Keeps the process from running a driver's destructors while another thread is still inside that
 * driver: exit() waits, for a bounded time, until each hold is released. */
#pragma once

/* Call on the thread that starts the other. */
void ggpu_exit_guard_hold (void);

/* Call after loading a library, whose destructors would otherwise run before the wait. */
void ggpu_exit_guard_renew (void);

void ggpu_exit_guard_release (void);
