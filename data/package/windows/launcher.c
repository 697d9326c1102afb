/* The zip's bin\gegl-gpu.exe. The real command needs GIMP's DLLs before its first instruction, so
 * this finds them, and then runs libexec\gegl-gpu.exe with the same command line. */
#include <stdbool.h>
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

enum
{
  MOST_LETTERS = 32768
};

/* Sets `folder` to the first of `list` that holds GEGL. */
static bool
gegl_find (const wchar_t *list, wchar_t *folder)
{
  wchar_t *name = NULL;

  if (!list || !*list
      || !SearchPathW (list, L"libgegl-0.4-0.dll", NULL, MOST_LETTERS, folder, &name) || !name)
    return false;
  *name = 0;
  return true;
}

/* Where GIMP's installer says it is, for one user or for all. */
static bool
gimp_find (HKEY users, wchar_t *folder)
{
  static const wchar_t key[]
      = L"Software\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\GIMP-3_is1";
  static const wchar_t below[] = L"\\bin";
  static wchar_t place[MOST_LETTERS];
  DWORD size = sizeof place - sizeof below;

  return RegGetValueW (users, key, L"InstallLocation", RRF_RT_REG_SZ, NULL, place, &size)
             == ERROR_SUCCESS
         && gegl_find (wcscat (place, below), folder);
}

/* The child inherits both. The first comes before other programs' copies in System32, but Wine
 * doesn't pass it on. */
static void
folder_share (const wchar_t *folder)
{
  static wchar_t list[2 * MOST_LETTERS];
  const wchar_t *others = _wgetenv (L"PATH");

  SetDllDirectoryW (folder);
  swprintf (list, ARRAYSIZE (list), L"%ls;%ls", folder, others ? others : L"");
  SetEnvironmentVariableW (L"PATH", list);
}

static int
command_run (void)
{
  static const wchar_t beside[] = L"\\..\\..\\libexec\\gegl-gpu.exe";
  static wchar_t path[MOST_LETTERS + ARRAYSIZE (beside)];
  STARTUPINFOW start = { .cb = sizeof start };
  PROCESS_INFORMATION child;
  DWORD status = 1;

  GetModuleFileNameW (NULL, path, MOST_LETTERS);
  if (!CreateProcessW (wcscat (path, beside), GetCommandLineW (), NULL, NULL, TRUE, 0, NULL, NULL,
                       &start, &child))
    {
      fprintf (stderr, "gegl-gpu: can't run libexec\\gegl-gpu.exe (error %lu). Install again.\n",
               GetLastError ());
      return 1;
    }
  WaitForSingleObject (child.hProcess, INFINITE);
  GetExitCodeProcess (child.hProcess, &status);
  return (int)status;
}

int
main (void)
{
  static wchar_t folder[MOST_LETTERS];

  if (!gegl_find (_wgetenv (L"PATH"), folder) && !gimp_find (HKEY_CURRENT_USER, folder)
      && !gimp_find (HKEY_LOCAL_MACHINE, folder))
    {
      fputs ("gegl-gpu: this command needs GIMP 3, and can't find it. Install GIMP, or add its bin "
             "folder to PATH.\n",
             stderr);
      return 1;
    }

  folder_share (folder);
  return command_run ();
}
