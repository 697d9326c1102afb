#include "cli/commands.h"
#include "util/system.h"

#include <locale.h>

static const GgpuCommand *const commands[] = {
  &ggpu_command_apply, &ggpu_command_devices, &ggpu_command_prepare,
  &ggpu_command_check, &ggpu_command_compile,
};

static void
help_print (void)
{
  g_print ("Usage: gegl-gpu COMMAND [OPTION...]\n"
           "       gegl-gpu --help | --version\n\n"
           "Commands:\n");
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    g_print ("  %-9s %s\n", commands[i]->name, commands[i]->summary);
  g_print ("\nGEGL_GPU_DEVICE chooses the device, as it does for the filters: auto (the default),\n"
           "native, opencl, or a device's index or part of its name.\n\n"
           "Exit status: 0 if all is well, 1 if not, and 2 after a mistake in the command line.\n");
}

static GgpuExit
command_run (const GgpuCommand *command, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (command->operands);
  g_autofree char *name = g_strconcat ("gegl-gpu ", command->name, NULL);
  g_auto (GStrv) words = g_strdupv (argv);
  g_autoptr (GError) error = NULL;

  g_set_prgname (name);
  g_option_context_set_summary (context, command->summary);
  g_option_context_set_description (context, command->description);
  if (command->options)
    g_option_context_add_main_entries (context, command->options, NULL);
  if (!g_option_context_parse_strv (context, &words, &error))
    return ggpu_usage_error ("%s", error->message);
  if (words[1] && !command->operands)
    return ggpu_usage_error ("unexpected argument \"%s\"", words[1]);
  return command->run (words + 1);
}

static GgpuExit
arguments_run (char **words)
{
  for (gsize i = 0; words[0] && i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (words[0], commands[i]->name))
      return commands[i]->parses_its_words ? commands[i]->run (words)
                                           : command_run (commands[i], words);

  g_set_prgname ("gegl-gpu");
  if (!words[0])
    return ggpu_usage_error ("no command given");
  if (g_str_equal (words[0], "--version"))
    g_print ("gegl-gpu %s\n", GGPU_VERSION);
  else if (g_str_equal (words[0], "--help") || g_str_equal (words[0], "-h"))
    help_print ();
  else
    return ggpu_usage_error ("there is no command \"%s\"", words[0]);
  return GGPU_EXIT_SUCCESS;
}

int
main (int argc, char **argv)
{
  g_auto (GStrv) words = ggpu_system_get_arguments (argv);

  setlocale (LC_CTYPE, "");
  return ggpu_exit_status (arguments_run (words[0] ? words + 1 : words));
}
