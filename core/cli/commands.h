/* The subcommands of `gegl-gpu`: one file each, and a row in main.c. */
#pragma once

#include <glib.h>

typedef enum
{
  GGPU_EXIT_SUCCESS = 0,
  GGPU_EXIT_FAILURE = 1, /* The command ran, and what it found is bad. */
  GGPU_EXIT_USAGE = 2,
} GgpuExit;

typedef struct
{
  const char *name;
  const char *summary;         /* One line, for the list of commands. */
  const char *description;     /* The end of its own --help. */
  const char *operands;        /* As --help shows them; NULL if it takes none. */
  const GOptionEntry *options; /* May be NULL. */

  /* Then `run` gets all words, from the command's name on. */
  gboolean parses_its_words;

  /* `operands` ends with NULL. */
  GgpuExit (*run) (char **operands);
} GgpuCommand;

#define GGPU_APPLY_SUMMARY "Filter picture files, folders and stacks"

extern const GgpuCommand ggpu_command_apply;
extern const GgpuCommand ggpu_command_devices;
extern const GgpuCommand ggpu_command_prepare;
extern const GgpuCommand ggpu_command_check;
extern const GgpuCommand ggpu_command_compile;

/* Prints the message and a pointer to --help on stderr, and returns GGPU_EXIT_USAGE. */
GgpuExit ggpu_usage_error (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* What main() returns: a failure if standard output could not be written. */
GgpuExit ggpu_exit_status (GgpuExit status);
