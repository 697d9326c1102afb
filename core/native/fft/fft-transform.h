/* Cyclic convolution of one line with a kernel, by the transform of plan/fft.h. This is the body
 * of a file that has defined Real, a floating type.
 *
 * A node of n complex numbers holds its real parts and then its imaginary parts. The tree ends at
 * leaves of one vector each, which are multiplied as polynomials: that costs no more than the
 * last levels would, and moves nothing between a vector's lanes. */
#pragma once

#include "native/isa.h"
#include "plan/fft.h"

#include <string.h>

typedef Real Vector __attribute__ ((vector_size (GGPU_VECTOR_SIZE), aligned (sizeof (Real))));

enum
{
  LANES = GGPU_VECTOR_SIZE / sizeof (Real),
  CACHED_VECTORS = 8192 / GGPU_VECTOR_SIZE, /* A node of this size stays in the nearest cache. */
};

typedef struct
{
  Vector re;
  Vector im;
} Complex;

/* w, w^2 and w^3, which split a node in four. */
typedef struct
{
  Real re[3];
  Real im[3];
} Twiddle;

/* A leaf h, modulo X^LANES - c, as c h and then h: any run of LANES is h times a power of X. */
typedef struct
{
  Real re[2 * LANES];
  Real im[2 * LANES];
} Leaf;

/* Each of these is indexed by a node's number, less that of the first node on its level. */
typedef struct
{
  int size;                /* Of the top node, in vectors of real parts. */
  gboolean halves;         /* The top node splits in two, and all the others in four. */
  const Twiddle *twiddles; /* Level after level. */
} Transform;

static gsize
transform_size (int bits)
{
  return sizeof (Twiddle) * ((1 << bits) / LANES / 3 + 1);
}

static gsize
spectrum_size (int bits)
{
  return sizeof (Leaf) * ((1 << bits) / LANES);
}

static Twiddle
twiddle_new (guint node)
{
  double re, im;

  ggpu_fft_root (2 * node, &re, &im);

  double re2 = re * re - im * im;
  double im2 = 2 * re * im;

  return (Twiddle){ { re, re2, re2 * re - im2 * im }, { im, im2, re2 * im + im2 * re } };
}

/* `memory` has transform_size() bytes. */
static Transform
transform_new (int bits, gpointer memory)
{
  int size = (1 << bits) / LANES;
  gboolean halves = g_bit_nth_lsf (size, -1) % 2;
  Twiddle *twiddle = memory;

  for (int nodes = halves ? 2 : 1; nodes < size; nodes *= 4)
    for (int i = 0; i < nodes; i++)
      *twiddle++ = twiddle_new (GGPU_FFT_TOP_NODE * nodes + i);
  return (Transform){ size, halves, memory };
}

GGPU_INLINE Complex
complex_turn (Vector re, Vector im, Real by_re, Real by_im)
{
  return (Complex){ re * by_re - im * by_im, re * by_im + im * by_re };
}

/* The node at `x`, of 2 * `half` vectors, is the top one. */
static void
node_halve (Vector *x, gsize half)
{
  for (Vector *end = x + half; x < end; x++)
    {
      Complex a = { x[0], x[2 * half] };
      Complex b = complex_turn (x[half], x[3 * half], G_SQRT2 / 2, G_SQRT2 / 2);

      x[0] = a.re + b.re;
      x[half] = a.im + b.im;
      x[2 * half] = a.re - b.re;
      x[3 * half] = a.im - b.im;
    }
}

static void
node_unhalve (Vector *x, gsize half)
{
  for (Vector *end = x + half; x < end; x++)
    {
      Complex a = { x[0], x[half] };
      Complex b = { x[2 * half], x[3 * half] };
      Complex high = complex_turn (a.re - b.re, a.im - b.im, G_SQRT2 / 2, -G_SQRT2 / 2);

      x[0] = a.re + b.re;
      x[half] = high.re;
      x[2 * half] = a.im + b.im;
      x[3 * half] = high.im;
    }
}

/* Splits the node at `x`, of 4 * `q` vectors, into its grandchildren. */
GGPU_INLINE void
node_split (Vector *x, gsize q, const Twiddle *twiddle)
{
  const Twiddle w = *twiddle;

  for (Vector *end = x + q; x < end; x++)
    {
      Complex a = { x[0], x[4 * q] };
      Complex c = complex_turn (x[2 * q], x[6 * q], w.re[1], w.im[1]);
      Complex even_sum = { a.re + c.re, a.im + c.im };
      Complex even_rest = { a.re - c.re, a.im - c.im };
      Complex b = complex_turn (x[q], x[5 * q], w.re[0], w.im[0]);
      Complex d = complex_turn (x[3 * q], x[7 * q], w.re[2], w.im[2]);
      Complex odd_sum = { b.re + d.re, b.im + d.im };
      Complex odd_rest = { b.re - d.re, b.im - d.im };

      x[0] = even_sum.re + odd_sum.re;
      x[q] = even_sum.im + odd_sum.im;
      x[2 * q] = even_sum.re - odd_sum.re;
      x[3 * q] = even_sum.im - odd_sum.im;
      x[4 * q] = even_rest.re - odd_rest.im;
      x[5 * q] = even_rest.im + odd_rest.re;
      x[6 * q] = even_rest.re + odd_rest.im;
      x[7 * q] = even_rest.im - odd_rest.re;
    }
}

/* Undoes node_split(), but for a factor of 4. */
GGPU_INLINE void
node_join (Vector *x, gsize q, const Twiddle *twiddle)
{
  const Twiddle w = *twiddle;

  for (Vector *end = x + q; x < end; x++)
    {
      Complex even_sum = { x[0] + x[2 * q], x[q] + x[3 * q] };
      Complex odd_sum = { x[0] - x[2 * q], x[q] - x[3 * q] };
      Complex even_rest = { x[4 * q] + x[6 * q], x[5 * q] + x[7 * q] };
      Complex odd_rest = { x[5 * q] - x[7 * q], x[6 * q] - x[4 * q] };
      Complex b
          = complex_turn (odd_sum.re + odd_rest.re, odd_sum.im + odd_rest.im, w.re[0], -w.im[0]);
      Complex c = complex_turn (even_sum.re - even_rest.re, even_sum.im - even_rest.im, w.re[1],
                                -w.im[1]);
      Complex d
          = complex_turn (odd_sum.re - odd_rest.re, odd_sum.im - odd_rest.im, w.re[2], -w.im[2]);

      x[0] = even_sum.re + even_rest.re;
      x[q] = b.re;
      x[2 * q] = c.re;
      x[3 * q] = d.re;
      x[4 * q] = even_sum.im + even_rest.im;
      x[5 * q] = b.im;
      x[6 * q] = c.im;
      x[7 * q] = d.im;
    }
}

GGPU_INLINE void
leaf_multiply (Vector *x, const Leaf *leaf)
{
  const Real *parts = (const Real *)x;
  Complex by_re = { 0 };
  Complex by_im = { 0 };

#pragma GCC unroll 8
  for (int i = 0; i < LANES; i++)
    {
      Vector re = *(const Vector *)(leaf->re + LANES - i);
      Vector im = *(const Vector *)(leaf->im + LANES - i);

      by_re.re += parts[i] * re;
      by_re.im += parts[i] * im;
      by_im.re += parts[LANES + i] * re;
      by_im.im += parts[LANES + i] * im;
    }
  x[0] = by_re.re - by_im.im;
  x[1] = by_re.im + by_im.re;
}

/* Some neighbouring nodes on one level of the tree. */
typedef struct
{
  const Twiddle *twiddles; /* Of the whole level. */
  int width;               /* Of the whole level, in nodes. */
  int first;
  int count;
  int size; /* Of each node, in vectors of real parts. */
} Nodes;

static Nodes
nodes_below (const Nodes *nodes)
{
  return (Nodes){ nodes->twiddles + nodes->width, 4 * nodes->width, 4 * nodes->first,
                  4 * nodes->count, nodes->size / 4 };
}

GGPU_INLINE void
nodes_pass_sized (const Nodes *nodes, Vector *x, gsize q, gboolean join)
{
  const Twiddle *twiddle = nodes->twiddles + nodes->first;

  for (const Twiddle *end = twiddle + nodes->count; twiddle < end; twiddle++, x += 8 * q)
    if (join)
      node_join (x, q, twiddle);
    else
      node_split (x, q, twiddle);
}

GGPU_INLINE void
nodes_pass (const Nodes *nodes, Vector *x, gboolean join)
{
  if (nodes->size == 4)
    nodes_pass_sized (nodes, x, 1, join);
  else if (nodes->size == 16)
    nodes_pass_sized (nodes, x, 4, join);
  else
    nodes_pass_sized (nodes, x, nodes->size / 4, join);
}

/* Goes down to the leaves, one node at a time while they are large; and, unless `spectrum` is
 * NULL, multiplies and comes back. */
static void
nodes_convolve (const Nodes *nodes, Vector *x, const Leaf *spectrum)
{
  if (nodes->size == 1)
    {
      for (int i = 0, n = nodes->count; spectrum && i < n; i++)
        leaf_multiply (x + 2 * i, spectrum + nodes->first + i);
    }
  else if (nodes->count > 1 && nodes->size >= CACHED_VECTORS)
    {
      for (int i = 0; i < nodes->count; i++)
        {
          Nodes one = { nodes->twiddles, nodes->width, nodes->first + i, 1, nodes->size };

          nodes_convolve (&one, x + 2 * i * nodes->size, spectrum);
        }
    }
  else
    {
      Nodes below = nodes_below (nodes);

      nodes_pass (nodes, x, FALSE);
      nodes_convolve (&below, x, spectrum);
      if (spectrum)
        nodes_pass (nodes, x, TRUE);
    }
}

/* Replaces `line` by its product with the kernel, modulo X^length + 1; or, if `spectrum` is NULL,
 * by its leaves. */
static void
transform_convolve (const Transform *transform, Real *line, const Leaf *spectrum)
{
  int width = transform->halves ? 2 : 1;
  Nodes top = { transform->twiddles, width, 0, width, transform->size / width };

  if (transform->halves)
    node_halve ((Vector *)line, top.size);
  nodes_convolve (&top, (Vector *)line, spectrum);
  if (transform->halves && spectrum)
    node_unhalve ((Vector *)line, top.size);
}

/* Fills `spectrum`, which has spectrum_size() bytes, from a kernel in `line`, which is lost. */
static void
transform_kernel (const Transform *transform, Real *line, Leaf *spectrum)
{
  const Twiddle *last_level = transform->twiddles + transform->size / 4 / 3;
  const Real share = (Real)1 / transform->size;
  const Vector *x = (const Vector *)line;

  transform_convolve (transform, line, NULL);
  for (int i = 0; i < transform->size; i++)
    {
      /* The four leaves of a node are taken modulo X^LANES - c, for c = w, -w, i w and -i w. */
      const Twiddle *w = &last_level[i / 4];
      Real sign = i & 1 ? -1 : 1;
      Complex leaf = { x[2 * i] * share, x[2 * i + 1] * share };
      Complex wrapped = complex_turn (leaf.re, leaf.im, sign * (i & 2 ? -w->im[0] : w->re[0]),
                                      sign * (i & 2 ? w->re[0] : w->im[0]));

      *(Vector *)spectrum[i].re = wrapped.re;
      *(Vector *)spectrum[i].im = wrapped.im;
      *(Vector *)(spectrum[i].re + LANES) = leaf.re;
      *(Vector *)(spectrum[i].im + LANES) = leaf.im;
    }
}
