#include "check.h"

#include "hosts.h"
#include "reference/reference.h"

#include <math.h>
#include <string.h>

enum
{
  MAX_SAMPLES = 32,
  MIN_SAMPLES = 3,
  CORNER_SIDE = 56,
  SAMPLE_BUDGET = 1 << 20 /* Values read for all samples together. */
};

typedef struct
{
  const char *reduce;
  const char *alpha;
  const double *window;
  int side;
  GeglBuffer *input;
  const Babl *working; /* Float with straight alpha, like `stored`. */
  const Babl *stored;
  int channels;
} Reference;

typedef struct
{
  int x;
  int y;
  int channel;
} Sample;

static const Babl *
float_format (const Babl *format, const char *light)
{
  static const char *const models[2][3] = { { "RGB", "R'G'B'", "R~G~B~" }, { "Y", "Y'", "Y~" } };
  BablModelFlag flags = babl_get_model_flags (format);
  int curve = g_str_equal (light, "perceptual")                                   ? 2
              : g_str_equal (light, "linear") || (flags & BABL_MODEL_FLAG_LINEAR) ? 0
                                                                                  : 1;
  g_autofree char *name = g_strconcat (models[(flags & BABL_MODEL_FLAG_GRAY) != 0][curve],
                                       babl_format_has_alpha (format) ? "A" : "", " float", NULL);

  return babl_format (name);
}

/* `values` is the window's corner, in rows of `stride`. A NaN is not a member. */
static double
window_reduce (const Reference *reference, const char *reduce, const double *values, int stride)
{
  g_autofree double *members = g_new (double, reference->side * reference->side);
  double sum = 0;
  double least = INFINITY;
  double most = -INFINITY;
  gsize count = 0;

  for (int y = 0; y < reference->side; y++)
    for (int x = 0; x < reference->side; x++)
      {
        double weight = reference->window[y * reference->side + x];
        double value = values[y * stride + x];

        if (weight == 0 || isnan (value))
          continue;
        sum += weight * value;
        least = MIN (least, value);
        most = MAX (most, value);
        members[count++] = value;
      }
  if (count == 0)
    return NAN;
  if (g_str_equal (reduce, "median"))
    return bench_median (members, count);
  return g_str_equal (reduce, "sum") ? sum : g_str_equal (reduce, "min") ? least : most;
}

static double
top_hat (const Reference *reference, const Sample *sample, const double *plane, int stride)
{
  int side = reference->side;
  g_autofree double *eroded = g_new (double, side *side);

  for (int y = 0; y < side; y++)
    for (int x = 0; x < side; x++)
      {
        GeglRectangle at = { sample->x + x - side / 2, sample->y + y - side / 2, 1, 1 };
        gboolean counts
            = reference->window[y * side + x] != 0
              && gegl_rectangle_contains (gegl_buffer_get_extent (reference->input), &at);

        eroded[y * side + x]
            = counts ? window_reduce (reference, "min", plane + y * stride + x, stride) : NAN;
      }
  return plane[stride * stride / 2] - window_reduce (reference, "max", eroded, side);
}

/* In the working light. NaN where the result is not defined well enough to compare. */
static double
reference_value (const Reference *reference, const Sample *sample)
{
  gboolean is_top_hat = g_str_equal (reference->reduce, "top-hat");
  gboolean is_sum = g_str_equal (reference->reduce, "sum");
  int last = reference->channels - 1;
  gboolean has_alpha = babl_format_has_alpha (reference->working);
  gboolean weighted
      = has_alpha && sample->channel < last && g_str_equal (reference->alpha, "weighted");
  int side = is_top_hat ? 2 * reference->side - 1 : reference->side;
  gsize area = (gsize)side * side;
  g_autofree float *pixels = g_new (float, area * reference->channels);
  g_autofree double *plane = g_new0 (double, area);
  g_autofree double *alphas = g_new0 (double, area);

  gegl_buffer_get (reference->input,
                   GEGL_RECTANGLE (sample->x - side / 2, sample->y - side / 2, side, side), 1,
                   reference->working, pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_CLAMP);
  for (gsize i = 0; i < area; i++)
    {
      plane[i] = pixels[i * reference->channels + sample->channel];
      alphas[i] = pixels[i * reference->channels + last];
      if (weighted)
        plane[i] = is_sum ? plane[i] * alphas[i] : alphas[i] > 0 ? plane[i] : NAN;
    }

  if (has_alpha && sample->channel == last && g_str_equal (reference->alpha, "keep"))
    return plane[area / 2];
  if (is_top_hat)
    return top_hat (reference, sample, plane, side);

  double value = window_reduce (reference, reference->reduce, plane, side);

  return weighted && is_sum ? value / window_reduce (reference, "sum", alphas, side) : value;
}

static double
stored_value (const Reference *reference, GeglBuffer *buffer, const Sample *sample)
{
  float pixel[4];

  gegl_buffer_get (buffer, GEGL_RECTANGLE (sample->x, sample->y, 1, 1), 1, reference->stored, pixel,
                   GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
  return pixel[sample->channel];
}

static double
expected_value (const Reference *reference, const Sample *sample, gboolean saturates)
{
  float value = (float)reference_value (reference, sample);
  float working[4] = { value, value, value, value };
  float stored[4];

  babl_process (babl_fish (reference->working, reference->stored), working, stored, 1);
  return saturates ? CLAMP (stored[sample->channel], 0, 1) : stored[sample->channel];
}

static GeglBuffer *
render_steps (GeglBuffer *input, const char *chain)
{
  g_auto (GStrv) steps = g_strsplit (chain, "|", -1);
  GeglBuffer *buffer = g_object_ref (input);

  for (char **step = steps; *step; step++)
    {
      g_autoptr (BenchGraph) graph = bench_graph_new (buffer, *step);

      g_object_unref (buffer);
      buffer = bench_graph_render (graph, "blit");
    }
  return buffer;
}

/* The first sample is anywhere, and the next two are in opposite corners. */
static Sample
sample_choose (GRand *rand, int index, const Reference *reference)
{
  const GeglRectangle *extent = gegl_buffer_get_extent (reference->input);
  Sample sample = { g_rand_int_range (rand, 0, extent->width),
                    g_rand_int_range (rand, 0, extent->height), index % reference->channels };

  if (index == 1 || index == 2)
    {
      sample.x = index == 1 ? 0 : extent->width - 1;
      sample.y = index == 1 ? 0 : extent->height - 1;
    }
  return sample;
}

static char *
compare_samples (const Reference *reference, GeglBuffer *output, GeglBuffer *steps,
                 double tolerance)
{
  const Babl *type = babl_format_get_type (gegl_buffer_get_format (output), 0);
  gboolean saturates = type == babl_type ("u8") || type == babl_type ("u16");
  double rounding = type == babl_type ("u8")     ? 1 / 255.0
                    : type == babl_type ("u16")  ? 1 / 65535.0
                    : type == babl_type ("half") ? 1 / 1024.0
                                                 : 0;
  gboolean is_rank = !steps && !g_str_equal (reference->reduce, "sum") && tolerance == 0;
  int count = SAMPLE_BUDGET / (reference->side * reference->side);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  count = g_str_equal (reference->reduce, "top-hat") ? 0 : count;
  for (int i = 0; i < CLAMP (count, MIN_SAMPLES, MAX_SAMPLES); i++)
    {
      Sample sample = sample_choose (rand, i, reference);
      double actual = stored_value (reference, output, &sample);
      double expected = steps ? stored_value (reference, steps, &sample)
                              : expected_value (reference, &sample, saturates);
      double limit = (is_rank ? 1e-7 : tolerance + rounding) * MAX (1, fabs (expected));

      if (!isnan (expected) && !(fabs (actual - expected) <= limit))
        return g_strdup_printf ("wrong result: channel %d at %d,%d is %g, not %g", sample.channel,
                                sample.x, sample.y, actual, expected);
    }
  return NULL;
}

static GgpuTestImage *
corner_new (GeglBuffer *buffer, int side)
{
  GeglRectangle corner = { 0, 0, side, side };

  gegl_rectangle_intersect (&corner, &corner, gegl_buffer_get_extent (buffer));
  return ggpu_test_image_new_from_buffer (buffer, &corner, NULL);
}

static char *
compare_corner (BenchJob *job, GeglBuffer *input, GeglBuffer *output)
{
  int reach = (int)bench_job_number (job, "reach");
  g_autoptr (GgpuTestImage) around = corner_new (input, CORNER_SIDE + reach);
  g_autoptr (GgpuTestImage) actual = corner_new (output, CORNER_SIDE);
  g_autofree RefResult *result
      = ref_filter_with_aux (around, around, bench_job_text (job, "chain"),
                             REF_LEEWAY_BLOCK_MAGNITUDE | REF_LEEWAY_EXACT_HAZE);
  g_autofree char *fault = ref_result_judge (result, actual);

  return fault ? g_strconcat ("wrong result: ", fault, NULL) : NULL;
}

char *
bench_check (BenchJob *job, GeglBuffer *input, GeglBuffer *output)
{
  const Babl *format = gegl_buffer_get_format (input);
  Reference reference = { .reduce = bench_job_text (job, "reduce"),
                          .alpha = bench_job_text (job, "alpha"),
                          .side = MAX (1, (int)bench_job_number (job, "side")),
                          .input = input,
                          .working = float_format (format, bench_job_text (job, "light")),
                          .stored = float_format (format, "stored"),
                          .channels = babl_format_get_n_components (format) };
  gsize window_bytes = sizeof (double) * reference.side * reference.side;
  g_autoptr (GeglBuffer) steps = NULL;
  g_autofree char *file = NULL;
  gsize length = 0;

  if (!output)
    return g_strdup ("no result");
  if (!*reference.reduce)
    return NULL;
  if (g_str_equal (reference.reduce, "reference"))
    return compare_corner (job, input, output);
  if (gegl_buffer_get_format (output) != format)
    return g_strdup ("the result has another format");

  if (g_str_equal (reference.reduce, "steps"))
    steps = render_steps (input, bench_job_text (job, "chain"));
  else if (g_file_get_contents (bench_job_text (job, "window"), &file, &length, NULL)
           && length >= window_bytes)
    reference.window = (const double *)(file + length - window_bytes);
  else
    return g_strdup ("the window's file is missing or short");
  return compare_samples (&reference, output, steps, bench_job_number (job, "tolerance"));
}
