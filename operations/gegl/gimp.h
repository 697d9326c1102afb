/* What depends on the GIMP that has loaded the module, if one has. */
#pragma once

#include <glib.h>

/* GIMP gives GEGL's file-path properties a file chooser, but 3.0 hides them from scripts, and the
 * next property too. 3.2.6 is the first version known not to. */
gboolean ggpu_gimp_takes_file_paths (void);

/* GIMP 3 makes a message box only as high as the text has lines, and cuts off what it wraps itself.
 * So there, this breaks `message` into lines that fit the narrowest dialog. */
void ggpu_gimp_break_lines (char *message);
