#include "support/spaces.h"

#include <math.h>

static void
icc_add (GByteArray *icc, guint32 number)
{
  guint32 big_endian = GUINT32_TO_BE (number);

  g_byte_array_append (icc, (const guint8 *)&big_endian, 4);
}

static void
icc_add_name (GByteArray *icc, const char *name)
{
  g_byte_array_append (icc, (const guint8 *)name, 4);
}

static void
icc_add_fixed (GByteArray *icc, const double *numbers, int n)
{
  for (int i = 0; i < n; i++)
    icc_add (icc, (guint32)lround (numbers[i] * 65536));
}

typedef enum
{
  PARAMETRIC,
  TABLE,
  PLATEAU, /* A table that reaches white early, as a profile for film does. */
} Curve;

static void
icc_add_curve (GByteArray *icc, Curve curve, int channel)
{
  gboolean table = curve != PARAMETRIC;
  static const double rec709[]
      = { 1 / 0.45, 1 / 1.0992968, 0.0992968 / 1.0992968, 1 / 4.5, 0.0812429 };
  static const int entries = 18;

  icc_add_name (icc, table ? "curv" : "para");
  icc_add (icc, 0);
  icc_add (icc, table ? entries : 3 << 16);
  if (!table)
    icc_add_fixed (icc, rec709, G_N_ELEMENTS (rec709));
  for (int i = 0; table && i < entries; i++)
    {
      double x = MIN (i / (entries - (curve == PLATEAU ? 7.0 : 1.0)), 1);
      guint16 level = (guint16)lround (65535 * (0.2 * x + 0.8 * pow (x, 2 + channel)));

      level = GUINT16_TO_BE (level);
      g_byte_array_append (icc, (const guint8 *)&level, 2);
    }
}

/* The least of an ICC profile that babl accepts. */
static const Babl *
space_new (Curve curve)
{
  static const char *const tags[] = { "rTRC", "gTRC", "bTRC", "rXYZ", "gXYZ", "bXYZ", "wtpt" };
  static const double points[][3] = { { 0.5151, 0.2412, 0.0011 },
                                      { 0.2920, 0.6922, 0.0419 },
                                      { 0.1571, 0.0666, 0.7819 },
                                      { 0.9642, 1.0, 0.8249 } };
  enum
  {
    N_TAGS = G_N_ELEMENTS (tags),
    SLOT = 256,
  };
  g_autoptr (GByteArray) icc = g_byte_array_new ();
  const char *error = NULL;
  const Babl *space;

  icc_add (icc, SLOT * (N_TAGS + 1));
  icc_add (icc, 0);
  icc_add (icc, 0x04000000);
  icc_add_name (icc, "mntr");
  icc_add_name (icc, "RGB ");
  icc_add_name (icc, "XYZ ");
  while (icc->len < 128)
    icc_add (icc, 0);
  icc_add (icc, N_TAGS);
  for (int t = 0; t < N_TAGS; t++)
    {
      icc_add_name (icc, tags[t]);
      icc_add (icc, SLOT * (t + 1));
      icc_add (icc, SLOT);
    }
  for (int t = 0; t <= N_TAGS; t++)
    {
      while (icc->len % SLOT != 0)
        icc_add (icc, 0);
      if (t < 3)
        icc_add_curve (icc, curve, t);
      else if (t < N_TAGS)
        {
          icc_add_name (icc, "XYZ ");
          icc_add (icc, 0);
          icc_add_fixed (icc, points[t - 3], 3);
        }
    }

  space = babl_space_from_icc ((const char *)icc->data, (int)icc->len,
                               BABL_ICC_INTENT_RELATIVE_COLORIMETRIC, &error);
  g_assert_cmpstr (error, ==, NULL);
  return space;
}

const Babl *
ggpu_test_space (const char *name)
{
  static const char *const names[] = { "parametric", "table", "plateau" };
  static const Babl *own[G_N_ELEMENTS (names)];

  for (Curve curve = PARAMETRIC; curve <= PLATEAU; curve++)
    if (g_str_equal (name, names[curve]))
      return own[curve] ? own[curve] : (own[curve] = space_new (curve));
  return babl_space (name);
}
