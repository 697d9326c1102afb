#include "gegl/translations.h"

#include <glib/gi18n-lib.h>

void
ggpu_translations_bind (void)
{
  g_autofree char *own = g_build_filename (g_get_user_data_dir (), "gegl-gpu", "locale", NULL);

  bindtextdomain (GETTEXT_PACKAGE, g_file_test (own, G_FILE_TEST_IS_DIR) ? own : GGPU_LOCALE_DIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}
