#include "cases/cases.h"

#include <string.h>

#define PICK(rand, array) (array)[g_rand_int_range (rand, 0, G_N_ELEMENTS (array))]

/* Seven sizes and five borders meet in every pair. */
static void
scene_choose_size (Scene *scene, const Case *row, int number, GRand *rand)
{
  int width = row->size.width;
  int height = row->size.height;
  const int sizes[][2] = {
    { width, height },
    { g_rand_int_range (rand, 2, 6), g_rand_int_range (rand, 2, 6) },
    { width, height },
    { 1, g_rand_boolean (rand) ? 1 : height },
    { g_rand_int_range (rand, 1, width + 1), g_rand_int_range (rand, 1, height + 1) },
    { width, height },
    { width, g_rand_int_range (rand, 1, 3) },
  };

  scene->extent.width = sizes[number % G_N_ELEMENTS (sizes)][0];
  scene->extent.height = sizes[number % G_N_ELEMENTS (sizes)][1];
  scene->has_own_size = scene->extent.width == width && scene->extent.height == height;
}

static GgpuTestContent
content_choose (const Look *look, GRand *rand)
{
  static const GgpuTestContent contents[] = {
    GGPU_TEST_NOISE,
    GGPU_TEST_HOLES,
    GGPU_TEST_HOLES | GGPU_TEST_SLOPES,
    GGPU_TEST_OPAQUE | GGPU_TEST_SLOPES,
    GGPU_TEST_HOLES | GGPU_TEST_WIDE,
    GGPU_TEST_HOLES | GGPU_TEST_NAN,
    GGPU_TEST_INFINITY | GGPU_TEST_SLOPES,
    GGPU_TEST_SPIKES,
    GGPU_TEST_HUGE | GGPU_TEST_WIDE,
  };
  GgpuTestContent content = PICK (rand, contents);

  /* Out there the contract says of a profile's curve only that it continues. */
  if (strstr (look->format, "@table"))
    content &= ~GGPU_TEST_WIDE;
  if (strstr (look->format, "@table") || strstr (look->format, "@parametric"))
    content &= ~(GGPU_TEST_SPIKES | GGPU_TEST_HUGE);
  return content;
}

Scene
scene_new (const Case *row, const Look *look, int number, GRand *rand)
{
  static const char *const borders[] = { "clamp", "reflect", "reflect-101", "wrap", "constant" };
  static const char *const colors[] = {
    "",
    " border-color=rgba(0.9,0.2,0.4,0.6)",
    " border-color=rgb(0.1,0.5,1.0)",
    " border-color=rgba(1.0,0.7,0.0,0.0)",
  };
  static const int origins[][2]
      = { { 0, 0 }, { 0, 0 }, { -13, 7 }, { 117, -70 }, { 70001, -90003 } };
  const int *origin = PICK (rand, origins);
  Scene scene = { .extent = { origin[0], origin[1], 0, 0 } };
  int across = g_rand_int_range (rand, 1, 4);
  int down = g_rand_int_range (rand, 1, 4);
  const char *border = borders[(number + g_str_hash (row->name)) % G_N_ELEMENTS (borders)];
  gboolean is_split = number % 3 == 2;

  scene_choose_size (&scene, row, number, rand);
  scene.piece_width = is_split ? scene.extent.width / across + 1 : scene.extent.width;
  scene.piece_height = is_split ? scene.extent.height / down + 1 : scene.extent.height;
  scene.content = content_choose (look, rand) & ~row->without;
  scene.seed = g_rand_int (rand);

  g_snprintf (scene.settings, sizeof scene.settings, "border=%s%s", border, PICK (rand, colors));

  /* A value that integers can't store needs more programs, so OpenCL has it only in some rows. */
  if (g_str_equal (border, "constant") && scene.seed % 3 == 0)
    g_snprintf (scene.settings, sizeof scene.settings, "border=value border-value=%s",
                g_str_equal (ggpu_test_backend (), "native") ? "0.31" : "1");
  return scene;
}
