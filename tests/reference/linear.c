/* Box blur, Gaussian, filter2d, Laplacian and Sobel. */
#include "reference/frame.h"
#include "reference/tone.h"

/* A weighted sum, with the bounds of what went into it. */
typedef struct
{
  double sum;
  double least;
  double most;
} Sample;

typedef struct
{
  RefTaps *first;
  RefTaps *second;     /* NULL, or a pass over the result of the first. */
  gboolean hypotenuse; /* The second is a pass over the input instead. */
  gboolean is_blur;
  gboolean is_wide_gaussian;
} Linear;

static void
linear_clear (Linear *linear)
{
  g_clear_pointer (&linear->first, g_array_unref);
  g_clear_pointer (&linear->second, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Linear, linear_clear)

static gboolean
taps_can_weigh (const RefTaps *taps)
{
  return taps->len > 0 && ref_taps_sum (taps) == ref_taps_sum_magnitudes (taps);
}

static Linear
linear_new (RefSettings settings)
{
  Linear linear = { 0 };
  double sigma = ref_number (settings, "sigma", ref_is_operation (settings, "gpu-gaussian") * 2);
  double sigma_y = ref_number_y (settings, "sigma", sigma);
  double radius = ref_number (settings, "radius", 4);

  if (ref_is_operation (settings, "gpu-boxblur"))
    {
      linear.first = ref_taps_box ((int)radius, FALSE);
      linear.second = ref_taps_box ((int)ref_number_y (settings, "radius", radius), TRUE);
    }
  else if (ref_is_operation (settings, "gpu-gaussian"))
    {
      linear.first = ref_taps_gaussian (sigma, FALSE);
      linear.second = ref_taps_gaussian (sigma_y, TRUE);
    }
  else if (ref_is_operation (settings, "gpu-filter2d"))
    linear.first = ref_taps_kernel (settings);
  else if (ref_is_operation (settings, "gpu-laplacian"))
    linear.first = ref_taps_laplacian (settings);
  else
    {
      g_assert_cmpstr (settings[0], ==, "gpu-sobel");
      linear.first = ref_taps_sobel (settings, ref_is (settings, "direction", "y"));
      linear.hypotenuse = g_str_equal (ref_text (settings, "direction", "magnitude"), "magnitude");
      linear.second = linear.hypotenuse ? ref_taps_sobel (settings, TRUE) : NULL;
    }
  linear.is_blur = taps_can_weigh (linear.first) && fabs (ref_taps_sum (linear.first) - 1) <= 0.01;
  linear.is_wide_gaussian
      = ref_is_operation (settings, "gpu-gaussian") && MAX (sigma, sigma_y) > 16;
  return linear;
}

double
ref_cost_linear (RefSettings settings)
{
  g_auto (Linear) linear = linear_new (settings);

  return linear.first->len + (linear.second ? linear.second->len : 0);
}

/* The input's working numbers, and after them the border colour's. */
static Sample *
samples_new (const GgpuTestImage *input, RefSettings settings, const RefTone *tone)
{
  gsize size = ggpu_test_image_size (input);
  Sample *samples = g_new0 (Sample, size + input->channels);
  double border[REF_MAX_CHANNELS] = { 0 };

  ref_border_pixel (input->format, settings, border);
  for (gsize i = 0; i <= size; i += input->channels)
    {
      double working[REF_MAX_CHANNELS];

      ref_tone_read (tone, i < size ? input->values + i : border, working);
      for (int c = 0; c < input->channels; c++)
        samples[i + c] = (Sample){ working[c], working[c], working[c] };
    }
  return samples;
}

static Sample *
samples_correlate (const Sample *samples, const GgpuTestImage *input, const char *border,
                   const RefTaps *taps)
{
  g_auto (RefFrame) frame = ref_frame_new (&input->extent, border, taps);
  int n_pixels = frame.width * frame.height;
  int channels = input->channels;
  Sample *result = g_new0 (Sample, (gsize)(n_pixels + 1) * channels);

  for (int pixel = 0; pixel <= n_pixels; pixel++)
    {
      Sample *out = result + (gsize)pixel * channels;
      int x = pixel % frame.width;
      int y = pixel / frame.width;

      for (guint t = 0; t < taps->len; t++)
        {
          const RefTap *tap = ref_tap (taps, t);
          int from = pixel < n_pixels ? ref_frame_find (&frame, x, y, tap) : n_pixels;
          const Sample *in = samples + (gsize)from * channels;

          for (int c = 0; c < channels; c++)
            {
              out[c].sum += tap->weight * in[c].sum;
              out[c].least = t ? MIN (out[c].least, in[c].least) : in[c].least;
              out[c].most = t ? MAX (out[c].most, in[c].most) : in[c].most;
            }
        }
    }
  return result;
}

static Sample *
samples_filter (const Sample *samples, const GgpuTestImage *input, const char *border,
                const Linear *linear)
{
  g_autofree Sample *first = samples_correlate (samples, input, border, linear->first);
  Sample *second;

  if (!linear->second)
    return g_steal_pointer (&first);

  second = samples_correlate (linear->hypotenuse ? samples : first, input, border, linear->second);
  for (gsize i = 0; i < ggpu_test_image_size (input) && linear->hypotenuse; i++)
    second[i]
        = (Sample){ hypot (first[i].sum, second[i].sum), MIN (first[i].least, second[i].least),
                    MAX (first[i].most, second[i].most) };
  return second;
}

static double
samples_largest_finite (const Sample *samples, gsize n)
{
  double largest = 0;

  for (gsize i = 0; i < n; i++)
    if (isfinite (samples[i].sum))
      largest = fmax (largest, fabs (samples[i].sum));
  return largest;
}

void
ref_filter_linear (const GgpuTestImage *input, RefSettings settings, RefLeeway leeway,
                   RefResult *result)
{
  g_auto (Linear) linear = linear_new (settings);
  RefTone tone
      = ref_tone_new (input->format, settings, linear.is_blur ? REF_ALPHA_WEIGHTED : REF_ALPHA_KEEP,
                      linear.is_blur ? "linear" : "perceptual");
  gsize size = ggpu_test_image_size (input);
  double divisor = 1;

  if (tone.alpha == REF_ALPHA_WEIGHTED && !taps_can_weigh (linear.first))
    tone.alpha = REF_ALPHA_KEEP;
  if (tone.alpha == REF_ALPHA_WEIGHTED)
    divisor = ref_taps_sum (linear.first);
  tone.gain *= divisor;

  g_autofree Sample *samples = samples_new (input, settings, &tone);
  g_autofree Sample *sums
      = samples_filter (samples, input, ref_text (settings, "border", "clamp"), &linear);
  double weight = ref_taps_sum_magnitudes (linear.first) / divisor;
  double block = leeway & REF_LEEWAY_BLOCK_MAGNITUDE
                     ? samples_largest_finite (samples, size + input->channels)
                     : 0;

  for (gsize i = 0; i < size; i++)
    {
      double magnitude = fmax (fabs (sums[i].least), fabs (sums[i].most));
      double error = REF_ACCURACY * fmax (magnitude, fmin (block, 1024 * fmax (magnitude, 1)));

      if (linear.is_wide_gaussian)
        error += 0.001 * (sums[i].most - sums[i].least);

      /* Where nothing in the window is visible, no algorithm's error may show. */
      if (tone.alpha == REF_ALPHA_WEIGHTED && (int)(i % tone.channels) == tone.colors
          && magnitude == 0)
        error = 0;
      result->ranges[i] = ref_range_around (sums[i].sum / divisor, weight * error);
      if (isinf (sums[i].sum) && (linear.hypotenuse || (leeway & REF_LEEWAY_NAN_FOR_INFINITY)))
        result->ranges[i].may_be_nan = TRUE;
    }
  for (gsize i = 0; i < size; i += input->channels)
    ref_tone_write (&tone, result->ranges + i, input->values + i);
}
