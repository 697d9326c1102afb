#include "gegl/translations.h"

#include <glib/gi18n-lib.h>

#ifdef G_OS_WIN32
#include <windows.h>

/* Installations move on Windows, so the prefix is the one in which this file lies. */
static char *
installed_folder (void)
{
  HMODULE self = NULL;

  GetModuleHandleExW (GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (const wchar_t *)installed_folder,
                      &self);

  g_autofree char *prefix = g_win32_get_package_installation_directory_of_module (self);

  return g_build_filename (prefix, "share", "locale", NULL);
}

/* bindtextdomain() knows only the letters of the system's code page. */
static void
folder_bind (const char *folder)
{
  g_autofree wchar_t *wide = g_utf8_to_utf16 (folder, -1, NULL, NULL, NULL);

  wbindtextdomain (GETTEXT_PACKAGE, wide);
}
#else
static char *
installed_folder (void)
{
  return g_strdup (GGPU_LOCALE_DIR);
}

static void
folder_bind (const char *folder)
{
  bindtextdomain (GETTEXT_PACKAGE, folder);
}
#endif

void
ggpu_translations_bind (void)
{
  g_autofree char *own = g_build_filename (g_get_user_data_dir (), "gegl-gpu", "locale", NULL);
  g_autofree char *installed = installed_folder ();

  folder_bind (g_file_test (own, G_FILE_TEST_IS_DIR) ? own : installed);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}
