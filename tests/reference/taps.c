#include "reference/taps.h"

#include <math.h>
#include <string.h>

/* Weights from -radius to radius. */
typedef struct
{
  int radius;
  double weights[];
} Line;

static RefTaps *
taps_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (RefTap));
}

static void
taps_add (RefTaps *taps, int dx, int dy, double weight)
{
  RefTap tap = { dx, dy, weight };

  if (weight != 0)
    g_array_append_val (taps, tap);
}

double
ref_taps_sum (const RefTaps *taps)
{
  double sum = 0;

  for (guint i = 0; i < taps->len; i++)
    sum += ref_tap (taps, i)->weight;
  return sum;
}

double
ref_taps_sum_magnitudes (const RefTaps *taps)
{
  double sum = 0;

  for (guint i = 0; i < taps->len; i++)
    sum += fabs (ref_tap (taps, i)->weight);
  return sum;
}

void
ref_taps_reflect (RefTaps *taps)
{
  for (guint i = 0; i < taps->len; i++)
    {
      g_array_index (taps, RefTap, i).dx *= -1;
      g_array_index (taps, RefTap, i).dy *= -1;
    }
}

/* Only the plainest form: numbers between spaces, `;` between rows, and an optional "WxH:". */
static RefTaps *
taps_from_text (RefSettings settings, const char *text)
{
  RefTaps *taps = taps_new ();
  const char *next = strchr (text, ':') ? strchr (text, ':') + 1 : text;
  int anchor_x = (int)ref_number (settings, "anchor-x", -1);
  int anchor_y = (int)ref_number (settings, "anchor-y", -1);
  int x = 0;
  int y = 0;

  for (char *end; *next; next = end + strspn (end, " ;"))
    {
      taps_add (taps, x++, y, g_ascii_strtod (next, &end));
      g_assert_true (end != next);
      if (*end == ';')
        {
          x = 0;
          y++;
        }
    }
  for (guint i = 0; i < taps->len; i++)
    {
      g_array_index (taps, RefTap, i).dx -= anchor_x < 0 ? x / 2 : anchor_x;
      g_array_index (taps, RefTap, i).dy -= anchor_y < 0 ? (y + 1) / 2 : anchor_y;
    }
  return taps;
}

RefTaps *
ref_taps_kernel (RefSettings settings)
{
  RefTaps *taps = taps_from_text (settings, ref_text (settings, "kernel", "0 -1 0;-1 5 -1;0 -1 0"));
  double sum = ref_taps_sum (taps);

  if (ref_is (settings, "flip", "true"))
    ref_taps_reflect (taps);
  if (ref_is (settings, "normalize", "true") && fabs (sum) > 1e-6 * ref_taps_sum_magnitudes (taps))
    for (guint i = 0; i < taps->len; i++)
      g_array_index (taps, RefTap, i).weight /= sum;
  return taps;
}

RefTaps *
ref_taps_window (RefSettings settings)
{
  double rx = ref_number (settings, "radius", 2);
  double ry = ref_number_y (settings, "radius", rx);
  gboolean disc = ref_is (settings, "shape", "disc");
  gboolean diamond = ref_is (settings, "shape", "diamond");
  RefTaps *taps;

  if (ref_is (settings, "shape", "custom"))
    return taps_from_text (settings, ref_text (settings, "footprint", "0 1 0;1 1 1;0 1 0"));

  taps = taps_new ();
  for (int dy = -(int)ry; dy <= ry; dy++)
    for (int dx = -(int)rx; dx <= rx; dx++)
      if ((!disc
           || dx * dx * (ry * ry) + dy * dy * (rx * rx) <= (rx * rx) * (ry * ry) * (1 + 1e-14))
          && (!diamond || ABS (dx) * ry + ABS (dy) * rx <= rx * ry * (1 + 1e-14)))
        taps_add (taps, dx, dy, 1);
  return taps;
}

static Line *
line_new (int radius)
{
  Line *line = g_malloc0 (sizeof (Line) + sizeof (double) * (2 * radius + 1));

  line->radius = radius;
  return line;
}

static Line *
line_new_of_three (double left, double middle, double right)
{
  Line *line = line_new (1);

  line->weights[0] = left;
  line->weights[1] = middle;
  line->weights[2] = right;
  return line;
}

static Line *
line_new_gaussian (double sigma)
{
  Line *line = line_new ((int)(4 * sigma + 0.5));
  double sum = 0;

  for (int d = -line->radius; d <= line->radius; d++)
    sum += line->weights[line->radius + d] = d == 0 ? 1 : exp (-d * d / (2 * sigma * sigma));
  for (int i = 0; i <= 2 * line->radius; i++)
    line->weights[i] /= sum;
  return line;
}

/* Frees both. */
static Line *
line_convolve (Line *a, Line *b)
{
  Line *line = line_new (a->radius + b->radius);

  for (int i = 0; i <= 2 * a->radius; i++)
    for (int j = 0; j <= 2 * b->radius; j++)
      line->weights[i + j] += a->weights[i] * b->weights[j];
  g_free (a);
  g_free (b);
  return line;
}

/* OpenCV's getDerivKernels, then a Gaussian. */
static Line *
line_new_derivative (int order, int ksize, double sigma)
{
  Line *line = order == 2   ? line_new_of_three (1, -2, 1)
               : order == 1 ? line_new_of_three (-1, 0, 1)
               : ksize > 1  ? line_new_of_three (1, 2, 1)
                            : line_new_of_three (0, 1, 0);

  for (int size = 3; size < ksize; size += 2)
    line = line_convolve (line, line_new_of_three (1, 2, 1));
  return line_convolve (line, line_new_gaussian (sigma));
}

RefTaps *
ref_taps_box (int radius, gboolean vertical)
{
  RefTaps *taps = taps_new ();

  for (int d = -radius; d <= radius; d++)
    taps_add (taps, vertical ? 0 : d, vertical ? d : 0, 1.0 / (2 * radius + 1));
  return taps;
}

RefTaps *
ref_taps_gaussian (double sigma, gboolean vertical)
{
  g_autofree Line *line = line_new_gaussian (sigma);
  RefTaps *taps = taps_new ();

  for (int d = -line->radius; d <= line->radius; d++)
    taps_add (taps, vertical ? 0 : d, vertical ? d : 0, line->weights[line->radius + d]);
  return taps;
}

/* `along_x` times the kernel that differentiates along x, plus `along_y` times its transpose. */
static RefTaps *
taps_from_derivative (const Line *derivative, const Line *smoothing, int along_x, int along_y)
{
  RefTaps *taps = taps_new ();
  int radius = derivative->radius;

  for (int j = 0; j <= 2 * radius; j++)
    for (int i = 0; i <= 2 * radius; i++)
      taps_add (taps, i - radius, j - radius,
                along_x * derivative->weights[i] * smoothing->weights[j]
                    + along_y * derivative->weights[j] * smoothing->weights[i]);
  return taps;
}

RefTaps *
ref_taps_laplacian (RefSettings settings)
{
  int ksize = (int)ref_number (settings, "ksize", 1);
  double sigma = ref_number (settings, "sigma", 0);
  g_autofree Line *derivative = line_new_derivative (2, ksize, sigma);
  g_autofree Line *smoothing = line_new_derivative (0, ksize, sigma);

  return taps_from_derivative (derivative, smoothing, 1, 1);
}

RefTaps *
ref_taps_sobel (RefSettings settings, gboolean vertical)
{
  gboolean scharr = ref_is (settings, "scharr", "true");
  int ksize = scharr ? 3 : (int)ref_number (settings, "ksize", 3);
  g_autofree Line *derivative = line_new_derivative (1, ksize, 0);
  g_autofree Line *smoothing
      = scharr ? line_new_of_three (3, 10, 3) : line_new_derivative (0, ksize, 0);

  return taps_from_derivative (derivative, smoothing, !vertical, vertical);
}

int
ref_border_map (const char *border, int position, int size)
{
  gboolean repeats_edge = g_str_equal (border, "reflect");

  if (g_str_equal (border, "clamp"))
    return CLAMP (position, 0, size - 1);
  if (g_str_equal (border, "wrap"))
    return (position % size + size) % size;
  if (!repeats_edge && !g_str_equal (border, "reflect-101"))
    return position >= 0 && position < size ? position : -1;

  while (size > 1 && (position < 0 || position >= size))
    position = position < 0 ? -position - repeats_edge : 2 * (size - 1) - position + repeats_edge;
  return size > 1 ? position : 0;
}
