/* The signature reader, the generations and the `args` reader. None needs a device. */
#include "clij/dialect/args-reader.h"
#include "clij/dialect/assemble.h"
#include "clij/dialect/value.h"
#include "support/support.h"

#include <string.h>

typedef struct
{
  const char *name;
  const char *input;
  const char *expected; /* After "!", a part of the error. */
} Row;

/* Each parameter is described as name:kind, then its type, and > for an output. */
static const Row signatures[] = {
  { "numbers",
    "kernel void k (const unsigned a, unsigned char b, short int c, signed long d, __private "
    "float16 e) {}",
    "a:n/uint b:n/uchar c:n/short d:n/long e:n/float16" },
  { "pointers",
    "kernel void k (global float *a, const global int * restrict b, constant uchar4 c[], local int "
    "*d,"
    " global void *const e) {}",
    "a:p/float> b:p/int c:p/uchar4 d:l/int e:p>" },
  { "objects", "kernel void k (image2d_t a, __write_only image3d_t b, sampler_t c, struct S d) {}",
    "a:o b:o> c:s d:b" },
  { "v1", "kernel void k (DTYPE_IMAGE_OUT_2D des, DTYPE_IMAGE_IN_3D dst_in, DTYPE_IN x) {}",
    "des:i> dst_in:i x:n/=dst_in" },
  { "v1-named-type",
    "kernel void k (DTYPE_IMAGE_IN_2D mask, DTYPE_IMAGE_IN_2D input, DTYPE_IN x) {}",
    "mask:i input:i x:n/=input" },
  { "outputs",
    "kernel void k (IMAGE_dst_TYPE a, IMAGE_a_TYPE my_output, IMAGE_b_TYPE b) { WRITE_IMAGE (b, 0, "
    "a); }",
    "a:i my_output:i> b:i>" },
  { "pasted-write",
    "#define PUT(v, k) WRITE_ ## k ## _IMAGE (k, 0, v)\n"
    "kernel void k (IMAGE_a_TYPE a, IMAGE_b_TYPE b) { PUT (f (a, 1), b); }",
    "a:i b:i>" },
  { "write-in-macros",
    "#define PUT(k) WRITE_IMAGE ((k), 0, 1)\n#define BOTH(p, q) GET (p); PUT (q)\n"
    "kernel void k (IMAGE_a_TYPE a, IMAGE_b_TYPE b) { BOTH (a, b); }",
    "a:i b:i>" },
  { "macro-names-the-image",
    "#define PUT(a) WRITE_IMAGE (b, 0, a); WRITE_IMAGE (a, 0, 0)\n"
    "kernel void k (IMAGE_a_TYPE a, IMAGE_b_TYPE b) { PUT (c); }",
    "a:i b:i>" },
  { "renamed-write",
    "#define STORE write_imagef\n"
    "kernel void k (IMAGE_a_TYPE a, IMAGE_b_TYPE b) { STORE (b, 0, a); }",
    "a:i b:i>" },
  { "write-in-function",
    "void put (IMAGE_a_TYPE b, IMAGE_b_TYPE a) { WRITE_IMAGE (a, 0, b); }\n"
    "kernel void k (IMAGE_a_TYPE a, IMAGE_b_TYPE b) { put (a, b); }",
    "a:i b:i>" },
  { "macros-that-loop",
    "#define P(k) Q (k)\n#define Q(k) P (k) WRITE_IMAGE (k, 0, 1)\n"
    "kernel void k (IMAGE_a_TYPE a, IMAGE_b_TYPE b) { P (b); }",
    "a:i b:i>" },
  { "assigned",
    "kernel void k (IMAGE_a_TYPE a, IMAGE_b_TYPE b) { if (a[0] == 1 || a[1] <= 2) b[a[0]] += a[2]; "
    "}",
    "a:i b:i>" },
  { "assigned-in-macro",
    "#define AT(k) (k)[0] = 1\n"
    "kernel void k (IMAGE_a_TYPE a, IMAGE_b_TYPE b) { AT (b); }",
    "a:i b:i>" },
  { "assigned-as-scratch", "kernel void k (IMAGE_a_TYPE a, IMAGE_dst_TYPE dst) { a[0] = 1; }",
    "a:i dst:i>" },
  { "none", "kernel void k (void) {}", "" },
  { "aliases",
    "#define T real\ntypedef float2 real;\n#define OUT __global T *\nkernel void k (T a, OUT b) {}",
    "a:n/float2 b:p/float2>" },
  { "doubtful-alias",
    "#ifdef X\n#define T int\n#else\n#define T long\n#endif\nkernel void k (T a) {}", "a:b" },
  { "alias-loop", "#define A A B\n#define B A\nkernel void k (A a) {}", "a:b" },
  { "attributes",
    "kernel __attribute__ ((x (1, 2))) void k (int a __attribute__ ((y (1, 2)))) __attribute__ "
    "((z)) {}",
    "a:n/int" },
  { "comments",
    "\xef\xbb\xbf// kernel void a () {} \\\r\n kernel void b () {}\r\n/* kernel void c () {} \xff "
    "*/\n"
    "constant char s[] = \"\\\" kernel void d () {\";\nkernel void\nk (int/**/a /* , int b */) { "
    "'}'; }",
    "a:n/int" },
  { "prototype", "kernel void k (int); kernel void k (int a) {}", "a:n/int" },
  { "if-0",
    "#if 0\n#include <x>\n#if 1\n#else\nkernel void old (\n#endif\n#else\nkernel void k (int a) "
    "{}\n#endif",
    "a:n/int" },
  { "branches",
    "void f () {\n#if A\n if (1) {\n#else\n if (2) {\n#endif\n }\n}\nkernel void k (int a) {}",
    "a:n/int" },
  { "defined-twice", "#if A\nkernel void k (int a) {}\n#else\nkernel void k (int a) {}\n#endif",
    "a:n/int" },
  { "defined-differently",
    "#if A\nkernel void k (int a) {}\n#else\nkernel void k (long a) {}\n#endif",
    "!f.cl:4: k: it is defined twice" },
  { "if-inside", "kernel void k (int a\n#if B\n, int b\n#endif\n) {}",
    "!an #if among the parameters" },
  { "macro-inside", "kernel void k (POINTER (float) a) {}",
    "!“POINTER (float) a” is not a plain type" },
  { "no-name", "kernel void k (int) {}", "!“int” is not a plain type" },
  { "unclosed", "kernel void k (int a", "!has no function" },
  { "empty", "", "!has no function" },
};

static const Row generations[] = {
  { "plain", "#ifdef USE_DOUBLE\n#endif\n// DTYPE_IN", "plain OpenCL C" },
  { "v1", "DTYPE_OUT f (DTYPE_IMAGE_IN_2D src);", "CLIJ" },
  { "clij2", "IMAGE_src_TYPE READ_IMAGE WRITE_dst_IMAGE", "CLIJ2" },
  { "clij2-with-v1", "#define R READ_src_IMAGE\nDTYPE_IN", "CLIJ2" },
  { "clesperanto", "IMAGE_src_TYPE READ_IMAGE WRITE_IMAGE", "clEsperanto" },
  { "size-alone", "GET_IMAGE_WIDTH (src)", "clEsperanto" },
  { "read-alone", "READ_IMAGE_2D (src, sampler, at)", "clEsperanto" },
  { "own-read-pixel", "#define READ_PIXEL(x) in[x]", "plain OpenCL C" },
  { "clesperanto-by-switch", "#ifdef USE_3D\n#endif\nREAD_src_IMAGE", "clEsperanto" },
};

/* For `char c, float2 v, ulong big, half h`; the values come back in the order of the text. */
static const Row args[] = {
  { "plain", "c=-128 v=1.5,-2 big=18446744073709551615 h=0.333",
    "-128 1.5 -2 1.84467e+19 0.333008" },
  { "spaces", "\n h = 65504; big=0,v= .5, 1e-1 ,c=7\t", "65504 0 0.5 0.1 7" },
  { "tiny-half", "c=0 v=0,0 big=0 h=-6e-8", "0 0 0 0 -5.96046e-08" },
  { "zero-half", "c=0 v=0,0 big=0 h=0", "0 0 0 0 0" },
  { "missing", "c=1 big=1 h=1",
    "!“v” is missing. The kernel k takes: char c, float2 v, ulong big, half h" },
  { "unknown", "C=1", "!“C” is unknown" },
  { "twice", "c=1 c=1", "!“c” is given twice" },
  { "no-equals", "c 1", "!“c 1” is not of the form" },
  { "no-value", "v=0,0 big=0 h=0 c=", "!“” is not a number" },
  { "too-large", "c=128 v=0,0 big=0 h=0", "!“128” is not a number of the type char" },
  { "negative", "c=0 v=0,0 big=-1 h=0", "!“-1” is not a number of the type ulong" },
  { "fraction", "c=1.5 v=0,0 big=0 h=0", "!“1.5”" },
  { "decimal-comma", "c=0 v=0,0 big=0 h=0,5", "!“0,5” is not a number" },
  { "not-finite", "c=0 v=0,0 big=0 h=nan", "!“nan”" },
  { "beyond-float", "c=0 v=0,1e39 big=0 h=0", "!“0,1e39” is not 2 numbers" },
};

static void
assert_outcome (const Row *row, const GString *text, const GError *error)
{
  if (*row->expected != '!')
    {
      g_assert_no_error (error);
      g_assert_cmpstr (text->str + (text->len > 0), ==, row->expected);
    }
  else if (!error || !strstr (error->message, row->expected + 1))
    g_error ("“%s” lacks “%s”", error ? error->message : text->str, row->expected + 1);
}

static void
test_signature (gconstpointer data)
{
  const Row *row = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GgpuScript) script = ggpu_script_new ("f.cl", row->input, -1, &error);
  const GgpuSignature *kernel = script ? ggpu_script_find (script, NULL, &error) : NULL;

  for (int i = 0; kernel && i < kernel->n_parameters; i++)
    {
      const GgpuParameter *parameter = &kernel->parameters[i];

      g_string_append_printf (text, " %s:%c", parameter->name, "nbiopls"[parameter->kind]);
      if (parameter->pixel_of >= 0)
        g_string_append_printf (text, "/=%s", kernel->parameters[parameter->pixel_of].name);
      if (parameter->length > 0)
        g_string_append_printf (text, "/%s%.0d", ggpu_number_type (parameter->type)->name,
                                parameter->length > 1 ? parameter->length : 0);
      g_string_append (text, parameter->is_output ? ">" : "");
    }
  assert_outcome (row, text, error);
}

static void
test_generation (gconstpointer data)
{
  const Row *row = data;
  g_autofree char *source = g_strconcat ("kernel void k () {}\n", row->input, NULL);
  g_autoptr (GgpuScript) script = ggpu_script_new ("f.cl", source, -1, NULL);

  g_assert_cmpstr (ggpu_generation_name (script->generation), ==, row->expected);
}

static void
test_args (gconstpointer data)
{
  const Row *row = data;
  g_autoptr (GgpuScript) script = ggpu_script_new (
      "f.cl", "kernel void k (IMAGE_dst_TYPE dst, char c, float2 v, ulong big, half h) {}", -1,
      NULL);
  const GgpuSignature *kernel = ggpu_script_find (script, "k", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) list = ggpu_args_read (row->input, kernel, &error);

  for (guint i = 0; !error && i < list->len; i++)
    {
      const GeglGpuArg *arg = &g_array_index (list, GeglGpuArg, i);
      const GgpuParameter *parameter = &kernel->parameters[ggpu_signature_find (kernel, arg->name)];
      g_autoptr (GBytes) value = ggpu_value_new (arg, parameter, FALSE, &error);

      for (int lane = 0; value && lane < parameter->length; lane++)
        g_string_append_printf (
            text, " %g",
            ggpu_number_to_double (parameter->type, g_bytes_get_data (value, NULL), lane));
    }
  assert_outcome (row, text, error);
}

static void
test_log (void)
{
  g_autoptr (GgpuScript) script = ggpu_script_new ("f.cl", "\nkernel void k () {}", -1, NULL);
  g_autofree char *log = ggpu_log_relocate ("<kernel>:5:3: error\n<kernel>:3:1: note\n",
                                            "1\n2\n#line 1\n\nkernel void k () {}\n", script);

  g_assert_cmpstr (log, ==, "f.cl:2:3: error\n<placeholders>:3:1: note\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ggpu_test_add_rows ("/signatures", signatures, test_signature);
  ggpu_test_add_rows ("/generations", generations, test_generation);
  ggpu_test_add_rows ("/args", args, test_args);
  g_test_add_func ("/log", test_log);
  return g_test_run ();
}
