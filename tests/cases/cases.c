/* Runs the case table.
 *
 *   -m thorough                 every look on OpenCL too, as on the C path
 *   GEGL_GPU_TEST_SHARD=I/N     the Ith of N parts; the first is the commonest look alone
 *   GEGL_GPU_TEST_FAMILY=NAME   only that family, or with a `-` before it all others
 *   GEGL_GPU_TEST_LOOKS=I,J     only the looks with those numbers in looks.c, from 0
 *   GEGL_GPU_TEST_SEED=NUMBER   other looks, scenes and pixels
 *   GEGL_GPU_TEST_SMALL=1       each kernel once, on a tiny picture
 *   GEGL_GPU_TEST_RECORD=DIR    judge nothing, since the layer then runs no kernel */
#include "cases/cases.h"

#include "families.h"

#include <string.h>

/* A row's share of time, in values that the reference reads, and what else a pixel costs. */
static const double row_budget = 2e7;
static const double pixel_overhead = 150;

#define DECLARE(name) extern const Case cases_##name[];
#define FAMILY(name) { #name, cases_##name },
TEST_FAMILIES (DECLARE)

static const struct
{
  const char *name;
  const Case *rows;
} families[] = { TEST_FAMILIES (FAMILY) };

static GArray *looks;
static guint32 seed;
static guint shard = 1;
static guint n_shards = 1;

typedef struct
{
  const Case *row;
  char *filter; /* The row's, with its kernels written out. */
  GRand *rand;
  int n_scenes;
  int n_faults;
} Run;

/* The look's and the scene's settings, then the row's. */
static char *
filter_compose (const char *filter, const Look *look, const Scene *scene)
{
  int length = (int)strcspn (filter, " ");
  g_autofree char *operation = g_strdup_printf ("ocl:%.*s", length, filter);
  g_autofree char *settings = g_strjoin (" ", look->settings, scene->settings, NULL);
  g_auto (GStrv) words = g_strsplit (settings, " ", -1);
  GString *text = g_string_new_len (filter, length);

  for (char **word = words; *word; word++)
    {
      g_autofree char *name = g_strndup (*word, strcspn (*word, "="));

      if (*name && gegl_operation_find_property (operation, name))
        g_string_append_printf (text, " %s", *word);
    }
  g_string_append (text, filter + length);
  return g_string_free (text, FALSE);
}

static GeglBuffer *
source_new (const Babl *format, const Scene *scene)
{
  const Babl *working = ref_working_format (format);
  gboolean is_foreign = working != format && !babl_format_is_palette (format);
  g_autoptr (GgpuTestImage) image = ggpu_test_image_new_seeded (
      is_foreign ? working : format, &scene->extent,
      is_foreign ? scene->content & GGPU_TEST_HOLES : scene->content, scene->seed);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (image);
  GeglBuffer *source = gegl_buffer_new (&scene->extent, format);

  gegl_buffer_copy (buffer, NULL, GEGL_ABYSS_NONE, source, NULL);
  return source;
}

/* It has the scene's holes and non-finite values, in other places. */
static GgpuTestImage *
aux_new (const Case *row, const Scene *scene)
{
  GgpuTestContent content = scene->content & ~(GGPU_TEST_SPIKES | GGPU_TEST_HUGE);

  return row->aux ? ggpu_test_image_new_seeded (ggpu_test_format (row->aux), &scene->extent,
                                                content, scene->seed + 1)
                  : NULL;
}

static GgpuTestImage *
source_filter (GeglBuffer *source, const GgpuTestImage *aux, const char *filter, const Scene *scene)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, source), filter);

  ggpu_test_add_aux (graph, node, aux);

  /* With a cache the first piece might make the whole. */
  g_object_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);

  /* An output that has grown is cut into as many pieces. */
  const GeglRectangle box = gegl_node_get_bounding_box (node);

  return ggpu_test_render_in_pieces (node, scene->piece_width * box.width / scene->extent.width,
                                     scene->piece_height * box.height / scene->extent.height);
}

static RefLeeway
leeway_for (const Case *row, const GPtrArray *requests)
{
  for (guint i = 0; i < requests->len; i++)
    if (strstr (((GgpuTestRequest *)requests->pdata[i])->algorithm, "fft"))
      return REF_LEEWAY_NAN_FOR_INFINITY | REF_LEEWAY_BLOCK_MAGNITUDE;
  return row->leeway;
}

/* A plan may convert before and after its filter, or be that alone, whatever the row. */
static char *
algorithm_judge (const Case *row, const char *algorithm)
{
  const char *expected = g_str_equal (ggpu_test_backend (), "native") ? row->native : row->opencl;
  g_auto (GStrv) choices = g_strsplit (expected ? expected : "*", "|", -1);
  g_auto (GStrv) steps = g_strsplit (algorithm, "+", -1);

  for (char **step = steps; *step; step++)
    for (char **choice = choices; *choice; choice++)
      if (g_pattern_match_simple (*choice, *step))
        return NULL;
  return g_strdup_printf ("the algorithm is not %s", expected);
}

static gboolean
is_recording (void)
{
  return g_getenv ("GEGL_GPU_TEST_RECORD") != NULL;
}

static void
run_try (Run *run, const Look *look, const Scene *scene)
{
  const Babl *format = ggpu_test_format (run->row->format ? run->row->format : look->format);
  g_autofree char *filter = filter_compose (run->filter, look, scene);
  g_autoptr (GeglBuffer) source = source_new (format, scene);
  g_autoptr (GgpuTestImage) input
      = ggpu_test_image_new_from_buffer (source, NULL, ref_working_format (format));
  g_autoptr (GgpuTestImage) aux = aux_new (run->row, scene);
  g_autoptr (GgpuTestImage) output = source_filter (source, aux, filter, scene);

  if (is_recording ())
    return;

  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();
  g_autofree RefResult *result
      = ref_filter_with_aux (input, aux, filter, leeway_for (run->row, requests));
  g_autofree char *fault = ref_result_judge (result, output);
  const GgpuTestRequest *first = requests->pdata[0];
  gboolean is_idle = strstr (look->settings, "alpha=only") && !babl_format_has_alpha (format);

  g_assert_true (gegl_rectangle_equal (&output->extent, &result->extent));
  if (!fault && scene->has_own_size && requests->len == 1 && !is_idle)
    fault = algorithm_judge (run->row, first->algorithm);
  if (fault && run->n_faults++ < 5)
    {
      g_autofree char *brief = filter_compose (run->row->filter, look, scene);

      g_test_message ("%s: %s", brief, fault);
      g_test_message ("  on %s, %dx%d at %d,%d, content 0x%x, seed %u, in pieces of %dx%d, by %s",
                      run->row->format ? run->row->format : look->format, scene->extent.width,
                      scene->extent.height, scene->extent.x, scene->extent.y, scene->content,
                      scene->seed, scene->piece_width, scene->piece_height, first->algorithm);
    }
}

static guint
look_shard (guint index)
{
  return index == 0 || n_shards == 1 ? 1 : 2 + index % (n_shards - 1);
}

/* Scenes are drawn for the looks of other shards too, so that sharding changes none. */
static void
run_look (Run *run, guint index, int n_scenes)
{
  const Look *look = &g_array_index (looks, Look, index);

  for (int i = 0; i < n_scenes; i++)
    {
      Scene scene = scene_new (run->row, look, run->n_scenes++, run->rand);

      if (run->row->squares && strpbrk (run->row->format ? run->row->format : look->format, "'~"))
        scene.content &= ~(GGPU_TEST_SPIKES | GGPU_TEST_HUGE);
      if (look_shard (index) == shard)
        run_try (run, look, &scene);
    }
}

/* One scene in each look: the commonest for certain, then others that the budget allows. */
static void
run_wide (Run *run, int n_trials)
{
  const int n_commonest = 6;

  for (int i = 0; i < n_trials; i++)
    if (i < n_commonest)
      run_look (run, i, i < n_trials / 8 ? 3 : 1);
    else
      run_look (run,
                g_rand_int_range (run->rand, n_commonest, i % 3 ? (int)looks->len : n_chosen_looks),
                1);
}

/* Rows are kin if they use the same kernels, going by the first algorithm that they name. */
static gboolean
rows_are_kin (const Case *a, const Case *b)
{
  static const char *const kinds[] = { "gpu-m*", "gpu-boxblur*" };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_pattern_match_simple (kinds[i], a->filter)
        != g_pattern_match_simple (kinds[i], b->filter))
      return FALSE;
  if (!a->opencl || !b->opencl)
    return a->opencl == b->opencl;
  return strncmp (a->opencl, b->opencl, strcspn (a->opencl, "|")) == 0;
}

/* Numbers the groups of kin in the tables' order. No group spans two families. */
static int
row_group (const Case *row)
{
  guint n_earlier = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    {
      g_autoptr (GPtrArray) eldest = g_ptr_array_new ();

      for (const Case *other = families[i].rows; other->name; other++)
        {
          guint group = eldest->len;

          if (!g_ptr_array_find_with_equal_func (eldest, other, (GEqualFunc)rows_are_kin, &group))
            g_ptr_array_add (eldest, (gpointer)other);
          if (other == row)
            return (int)(n_earlier + group);
        }
      n_earlier += eldest->len;
    }
  g_assert_not_reached ();
}

/* A compile costs as much as a thousand scenes. So kin share the commonest look and a few more, and
 * the groups share out the chosen ones. */
static void
run_narrow (Run *run, int n_trials)
{
  const int n_more = 2;
  int n_scenes = CLAMP (n_trials / (1 + n_more), 2, 7);
  guint group = row_group (run->row);

  run_look (run, 0, n_scenes);
  for (int i = 0; i < n_more; i++)
    run_look (run, 1 + (seed + 7 * (group * n_more + i)) % (n_chosen_looks - 1), n_scenes);
}

/* Kernels move narrow and wide pixels in different ways. Looks 0 and 2 are narrow, and 1 is wide.
 */
static void
run_small (Run *run)
{
  Case row = *run->row;

  row.size.width = MIN (row.size.width, 19);
  row.size.height = MIN (row.size.height, 9);
  for (guint i = shard - 1; i < 2; i += n_shards)
    {
      const Look *look = &g_array_index (looks, Look, i ? 1 : row_group (run->row) % 2 * 2);
      Scene scene = scene_new (&row, look, 0, run->rand);

      scene.has_own_size = FALSE;
      run_try (run, look, &scene);
    }
}

static void
run_named (Run *run, const char *numbers, int n_trials)
{
  g_auto (GStrv) list = g_strsplit (numbers, ",", -1);

  for (char **number = list; *number; number++)
    {
      guint64 index;

      g_assert_true (g_ascii_string_to_unsigned (*number, 10, 0, looks->len - 1, &index, NULL));
      run_look (run, (guint)index, is_recording () ? 1 : CLAMP (n_trials / 3, 2, 7));
    }
}

static void
test_row (gconstpointer data)
{
  const Case *row = data;
  g_autofree char *filter = filter_expand (row->filter);
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_str_hash (row->name) + seed);
  Run run = { row, filter, rand, 0, 0 };
  double cost = (ref_cost (filter) + pixel_overhead) * row->size.width * row->size.height
                + 100.0 * strlen (filter);
  int n_trials = (int)CLAMP (row_budget / cost, 5, 80);
  const char *named = g_getenv ("GEGL_GPU_TEST_LOOKS");

  if (named)
    run_named (&run, named, n_trials);
  else if (ggpu_test_is_small ())
    run_small (&run);
  else if (g_test_thorough () || g_str_equal (ggpu_test_backend (), "native"))
    run_wide (&run, n_trials);
  else
    run_narrow (&run, n_trials);
  if (run.n_faults > 0)
    g_test_fail ();
}

static void
environment_read (void)
{
  const char *part = g_getenv ("GEGL_GPU_TEST_SHARD");
  const char *number = g_getenv ("GEGL_GPU_TEST_SEED");

  if (part && *part)
    {
      char *slash;

      shard = (guint)g_ascii_strtoull (part, &slash, 10);
      n_shards = *slash == '/' ? (guint)g_ascii_strtoull (slash + 1, NULL, 10) : 0;
      g_assert_true (shard >= 1 && shard <= n_shards);
    }
  seed = number ? (guint32)g_ascii_strtoull (number, NULL, 10) : 0;
}

static gboolean
family_is_wanted (const char *name)
{
  const char *choice = g_getenv ("GEGL_GPU_TEST_FAMILY");

  return !choice || (*choice == '-' ? !g_str_equal (name, choice + 1) : g_str_equal (name, choice));
}

/* A device without doubles may leave some rows to the C path, and nothing else may go wrong. */
static int
record (void)
{
  ggpu_test_warnings_begin ();

  int status = ggpu_test_main ();
  g_auto (GStrv) warnings = ggpu_test_warnings_end ();

  for (char **warning = warnings; *warning; warning++)
    if (!strstr (*warning, "no doubles"))
      g_error ("%s", *warning);
  return status;
}

int
main (int argc, char **argv)
{
  /* Otherwise babl spends minutes in looking for quick ways to convert one border colour to each of
   * these formats. */
  g_setenv ("BABL_PATH_LENGTH", "1", FALSE);
  ggpu_test_init (&argc, &argv);
  environment_read ();
  looks = looks_new (seed);

  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    for (const Case *row = families[i].rows; family_is_wanted (families[i].name) && row->name;
         row++)
      if (row->is_small || !ggpu_test_is_small ())
        {
          g_autofree char *path = g_strconcat ("/", row->name, NULL);

          g_test_add_data_func (path, row, test_row);
        }
  return is_recording () ? record () : ggpu_test_main ();
}
