#include "plan/fft.h"

#include <math.h>

/* The side of each of `parts` equal parts of `side`. */
static int
side_share (int side, int parts, int grain)
{
  return MIN (side, ggpu_divide_up (ggpu_divide_up (side, parts), grain) * grain);
}

/* The fewest blocks of one length; a count of 0 if the kernel leaves no room. */
static GgpuFftBlocks
blocks_fit (const GgpuFftDemand *demand, int bits)
{
  const GgpuHalo *halo = &demand->step->halo;
  GgpuFftBlocks best = { .bits = bits };

  for (int width = demand->width; width > 0;
       width = ggpu_divide_up (width, demand->grain_x) * demand->grain_x - demand->grain_x)
    {
      int columns = ggpu_divide_up (demand->width, width);

      width = side_share (demand->width, columns, demand->grain_x);

      int pitch = width + halo->left + halo->right;
      int room = ggpu_fft_length (bits) / pitch - halo->top - halo->bottom;

      if (room < MIN (demand->height, demand->grain_y))
        continue;

      int rows = room < demand->height
                     ? ggpu_divide_up (demand->height, room - room % demand->grain_y)
                     : 1;
      int count = MIN ((gint64)rows * columns, G_MAXINT);

      if (best.count == 0 || count < best.count)
        best = (GgpuFftBlocks){
          .bits = bits,
          .pitch = pitch,
          .width = width,
          .height = side_share (demand->height, rows, demand->grain_y),
          .columns = columns,
          .count = count,
        };
    }
  return best;
}

GgpuFftBlocks
ggpu_fft_blocks_choose (const GgpuFftDemand *demand)
{
  GgpuFftBlocks best = { .cost = INFINITY };

  for (int bits = GGPU_FFT_MIN_BITS; bits <= GGPU_FFT_MAX_BITS; bits++)
    {
      GgpuFftBlocks blocks = blocks_fit (demand, bits);

      if (blocks.count == 0)
        continue;
      blocks.cost = demand->cost (demand, &blocks);
      if (blocks.cost < best.cost)
        best = blocks;
      if (blocks.count == 1)
        break;
    }
  return best;
}

GgpuFftSums
ggpu_fft_sums (const GgpuMatrix *weights)
{
  double positive = 0;
  double negative = 0;

  for (gsize i = 0; i < ggpu_matrix_size (weights); i++)
    {
      positive += MAX (weights->values[i], 0);
      negative -= MIN (weights->values[i], 0);
    }
  return (GgpuFftSums){ positive, negative };
}

double
ggpu_fft_alpha_noise (const GgpuStep *step)
{
  gboolean divides = step->alpha == GGPU_ALPHA_WEIGHTED
                     || (step->alpha == GGPU_ALPHA_SEPARATE && step->from.premultiplied
                         && !ggpu_step_is_plain (step));

  /* A few times the error of the largest blocks. */
  return !divides ? 0 : ggpu_step_needs_double (step) ? 1e-14 : 3e-6;
}

void
ggpu_fft_root (guint node, double *re, double *im)
{
  double angle = 0;
  double digit = G_PI;

  for (; node != 0; node >>= 1)
    {
      digit /= 2;
      angle += (node & 1) * digit;
    }
  *re = cos (angle);
  *im = sin (angle);
}
