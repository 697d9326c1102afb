/* Stands in for ImageMagick. Its picture has a pixel for each byte of its input. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>

int
main (void)
{
  unsigned char bytes[1000];

  _setmode (_fileno (stdin), _O_BINARY);

  size_t length = fread (bytes, 1, sizeof bytes, stdin);

  printf ("P3\n%d 1\n255\n", (int)length);
  for (size_t i = 0; i < length; i++)
    printf ("%d %d %d\n", bytes[i], bytes[i], bytes[i]);
  return 0;
}
