/* Kernel text, and how it must be read. */
#pragma once

#include <glib.h>

typedef struct
{
  const char *name;
  const char *text;
  const char *kernel; /* Numbers between spaces, and rows between semicolons; or NULL, */
  const char *cause;  /* and this is part of the refusal. */
  gsize length;
} Form;

/* Each list ends at a NULL name. */
extern const Form forms_of_tools[]; /* One for each source of kernels. */
extern const Form forms_related[];
extern const Form forms_refused[];

/* The values of a Form's `kernel`, to be freed. */
double *kernel_parse (const char *kernel, int *width, int *height);

void forms_add_tests (const char *prefix, const Form *forms, GTestDataFunc test);
