/* With this in LD_AUDIT, the dynamic linker finds no libOpenCL for the process, in any folder. */
#include <link.h>
#include <string.h>

unsigned int
la_version (unsigned int version)
{
  return LAV_CURRENT;
}

char *
la_objsearch (const char *name, uintptr_t *cookie, unsigned int flag)
{
  return strstr (name, "libOpenCL") && strchr (name, '/') ? NULL : (char *)name;
}
