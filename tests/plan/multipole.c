/* The weights that the tables of kernels/multipole.cl stand for, at every width of Gaussian. */
#include "cl/primitives/multipole.h"

#include <math.h>

static GgpuMatrix *
gaussian_new (double sigma)
{
  const int radius = (int)(4 * sigma + 0.5);
  GgpuMatrix *line = ggpu_matrix_new (2 * radius + 1, 1);

  for (int x = -radius; x <= radius; x++)
    line->values[x + radius] = exp (-0.5 * x * x / (sigma * sigma)) / (sigma * sqrt (2 * G_PI));
  return line;
}

static void
check_place (const GgpuMatrix *gaussian, const GgpuClMultipole *tables, int place)
{
  const int segment = tables->segment;
  const double *own = ggpu_matrix_row (tables->shares, segment + place);
  double sum_of_errors = 0;
  double error_of_sum = 0;

  for (int input = 0; input < tables->couplings->height / 4 * segment; input++)
    {
      const double *shares = ggpu_matrix_row (tables->shares, input % segment);
      const double *couplings = ggpu_matrix_row (tables->couplings, input / segment * 4);
      double error = -gaussian->values[segment + input - place];

      for (int i = 0; i < 16; i++)
        error += shares[i / 4] * couplings[i] * own[i % 4];
      sum_of_errors += fabs (error);
      error_of_sum += error;
    }
  g_assert_cmpfloat (sum_of_errors, <, 5e-4);
  g_assert_cmpfloat (fabs (error_of_sum), <, 1e-12);
}

static void
check_positive (const GgpuMatrix *table)
{
  for (gsize i = 0; i < ggpu_matrix_size (table); i++)
    g_assert_cmpfloat (table->values[i], >, 0);
}

static void
test_weights (void)
{
  for (int quarters = 4 * 12; quarters <= 4 * 500; quarters += quarters < 4 * 150 ? 1 : 20)
    {
      g_autoptr (GgpuMatrix) gaussian = gaussian_new (quarters / 4.0);
      g_auto (GgpuClMultipole) tables = ggpu_cl_multipole_new (gaussian);

      g_assert_true (ggpu_cl_multipole_suits (gaussian->width));
      check_positive (tables.shares);
      check_positive (tables.couplings);
      for (int place = 0; place < tables.segment; place++)
        check_place (gaussian, &tables, place);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/multipole/weights", test_weights);
  return g_test_run ();
}
