#include "cases/cases.h"

/* What most users have comes first. */
static const Look chosen[] = {
  { "R'G'B'A u8", "" },
  { "RGBA float", "alpha=separate light=stored" },
  { "R'G'B' u8", "" },
  { "R'G'B'A u8", "alpha=separate light=stored" },
  { "Y' u8", "light=stored" },
  { "RGBA float", "" },
  { "Y u16", "light=stored" },
  { "R'G'B'A u16@ProPhoto", "alpha=weighted light=perceptual" },
  { "R'G'B'A half", "alpha=keep light=linear" },
  { "RGB float", "light=perceptual" },
  { "Y'A double", "alpha=weighted light=linear" },
  { "R~G~B~A u32", "" },
  { "CMYKA u8", "alpha=weighted precision=float" },
  { "R'aG'aB'aA u16", "" },
  { "Y'A u8", "alpha=only" },
  { "R'G'B' u16@table", "light=linear precision=float" },
  { "RaGaBaA float", "alpha=separate light=perceptual" },
  { "cmyk half", "" },
  { "Y' float@parametric", "light=linear" },
  { "R'G'B'A float@Adobish", "alpha=separate light=linear" },
  { "YaA half", "alpha=keep" },
  { "palette-alpha", "alpha=keep light=stored" },
  { "Y u32", "light=stored precision=float" },
  { "CaMaYaKaA double", "alpha=only" },
};

const int n_chosen_looks = G_N_ELEMENTS (chosen);

static const char *const models[] = {
  "Y",       "Y'",         "Y~",         "YA",     "Y'A",   "Y~A",  "YaA",       "Y'aA",
  "Y~aA",    "RGB",        "R'G'B'",     "R~G~B~", "RGBA",  "CMYK", "R'G'B'A",   "R~G~B~A",
  "RaGaBaA", "R'aG'aB'aA", "R~aG~aB~aA", "CMYKA",  "cmykA", "cmyk", "CaMaYaKaA", "camayakaA",
};
static const char *const types[] = { "u8", "u16", "u32", "half", "float", "double" };

static const char *const models_in_spaces[]
    = { "Y'", "R'G'B'", "R'G'B'A", "R'aG'aB'aA", "RGBA", "R~G~B~" };
static const char *const spaces[] = { "ProPhoto", "Adobish", "ACEScg", "parametric", "table" };

static const char *const foreign[] = {
  "palette", "palette-alpha", "CIE Lab float", "CIE Lab alpha float", "HSVA float", "R'G'B'A u15",
};

static void
looks_add (GArray *looks, GRand *rand, const char *format, int count)
{
  static const char *const alphas[] = { "auto", "weighted", "separate", "keep", "only" };
  static const char *const lights[] = { "auto", "linear", "perceptual", "stored" };
  int alpha = g_rand_int_range (rand, 0, G_N_ELEMENTS (alphas));
  int light = g_rand_int_range (rand, 0, G_N_ELEMENTS (lights));

  for (int i = 0; i < count; i++)
    {
      const char *mode = alphas[(alpha + i) % G_N_ELEMENTS (alphas)];
      Look look;

      /* One look in ten is enough to show that `only` leaves a picture with no alpha alone. */
      if (g_str_equal (mode, "only") && !babl_format_has_alpha (ggpu_test_format (format))
          && g_rand_boolean (rand))
        mode = "auto";
      g_strlcpy (look.format, format, sizeof look.format);
      g_snprintf (look.settings, sizeof look.settings, "alpha=%s light=%s precision=%s", mode,
                  lights[(light + i) % G_N_ELEMENTS (lights)],
                  g_rand_int_range (rand, 0, 4) == 0 ? "float" : "input");
      g_array_append_val (looks, look);
    }
}

GArray *
looks_new (guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  GArray *looks = g_array_new (FALSE, FALSE, sizeof (Look));
  char format[sizeof chosen->format];

  g_array_append_vals (looks, chosen, G_N_ELEMENTS (chosen));
  for (gsize t = 0; t < G_N_ELEMENTS (types); t++)
    {
      for (gsize m = 0; m < G_N_ELEMENTS (models); m++)
        {
          g_snprintf (format, sizeof format, "%s %s", models[m], types[t]);
          if (babl_format_exists (format))
            looks_add (looks, rand, format, g_str_has_suffix (models[m], "A") ? 3 : 2);
        }
      for (gsize m = 0; m < G_N_ELEMENTS (models_in_spaces); m++)
        for (gsize s = (t + m) % 2; s < G_N_ELEMENTS (spaces); s += 2)
          {
            g_snprintf (format, sizeof format, "%s %s@%s", models_in_spaces[m], types[t],
                        spaces[s]);
            looks_add (looks, rand, format, 1);
          }
    }
  for (gsize f = 0; f < G_N_ELEMENTS (foreign); f++)
    looks_add (looks, rand, foreign[f], 2);
  return looks;
}
