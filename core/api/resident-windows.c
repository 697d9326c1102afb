/* What -z nodelete does elsewhere. */
#include <windows.h>

BOOL WINAPI
DllMain (HINSTANCE library, DWORD reason, void *reserved)
{
  return reason != DLL_PROCESS_ATTACH
         || GetModuleHandleExW (GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS
                                    | GET_MODULE_HANDLE_EX_FLAG_PIN,
                                (const wchar_t *)library, &library);
}
