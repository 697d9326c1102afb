#include "util/system.h"

#include <corecrt_startup.h>
#include <string.h>
#include <windows.h>

typedef HANDLE File;

G_DEFINE_AUTO_CLEANUP_FREE_FUNC (File, CloseHandle, INVALID_HANDLE_VALUE)

/* For questions alone, so that it is in no other program's way. It follows links, and opens folders
 * too. */
static File
file_open (const char *path)
{
  g_autofree wchar_t *wide = g_utf8_to_utf16 (path, -1, NULL, NULL, NULL);

  return wide ? CreateFileW (wide, FILE_READ_ATTRIBUTES,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                             OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL)
              : INVALID_HANDLE_VALUE;
}

char *
ggpu_system_resolve_path (const char *path)
{
  static const char on_network[] = "\\\\?\\UNC\\";
  static const char on_drive[] = "\\\\?\\";
  g_auto (File) file = file_open (path);
  DWORD size = file == INVALID_HANDLE_VALUE ? 0 : GetFinalPathNameByHandleW (file, NULL, 0, 0);
  g_autofree wchar_t *wide = g_new0 (wchar_t, size + 1);
  DWORD length = size ? GetFinalPathNameByHandleW (file, wide, size + 1, 0) : 0;

  if (length == 0 || length > size)
    return NULL;

  g_autofree char *final = g_utf16_to_utf8 (wide, -1, NULL, NULL, NULL);

  if (!final || !g_str_has_prefix (final, on_drive))
    return NULL;
  return g_str_has_prefix (final, on_network)
             ? g_strconcat ("\\\\", final + strlen (on_network), NULL)
             : g_strdup (final + strlen (on_drive));
}

char *
ggpu_system_describe_file (const char *path)
{
  g_auto (File) file = file_open (path);
  BY_HANDLE_FILE_INFORMATION identity;
  FILE_BASIC_INFO times;

  if (file == INVALID_HANDLE_VALUE || !GetFileInformationByHandle (file, &identity)
      || !GetFileInformationByHandleEx (file, FileBasicInfo, &times, sizeof times))
    return NULL;
  return g_strdup_printf ("%lu:%lu,%lu:%lu,%lu:%lld:%lld", identity.dwVolumeSerialNumber,
                          identity.nFileIndexHigh, identity.nFileIndexLow, identity.nFileSizeHigh,
                          identity.nFileSizeLow, times.LastWriteTime.QuadPart,
                          times.ChangeTime.QuadPart);
}

/* A DLL's own atexit() runs only when it is detached, and by then Windows has killed the other
 * threads. This is the list of the whole process, so the DLL must never be unloaded. */
void
ggpu_system_at_exit (void (*function) (void))
{
  (void)_crt_atexit (function);
}

GStrv
ggpu_system_get_arguments (char **argv)
{
  return g_win32_get_command_line ();
}
