/* What Unix and Windows do differently, and GLib doesn't hide. Paths are in GLib's encoding for
 * file names, and results are for g_free() or g_strfreev(). */
#pragma once

#include <glib.h>

/* The file's one true path: absolute, with no link or junction left in it, and in the case that the
 * file system keeps. NULL if there is no such file. */
char *ggpu_system_resolve_path (const char *path);

/* The file's identity, size and times, as finely as they are kept, or NULL if there is no such
 * file. The time of its last change is among them, and catches a copy that keeps all else. */
char *ggpu_system_describe_file (const char *path);

/* As atexit(), and the function runs while the other threads still do. */
void ggpu_system_at_exit (void (*function) (void));

/* The words of the command line, given main()'s, with no letter lost to a code page. */
GStrv ggpu_system_get_arguments (char **argv);
