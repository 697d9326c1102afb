#include "forms.h"

#include <string.h>

#define READ(name, text, kernel)                \
  {                                             \
    name, text, kernel, NULL, sizeof (text) - 1 \
  }
#define REFUSE(name, text, cause)              \
  {                                            \
    name, text, NULL, cause, sizeof (text) - 1 \
  }

/* Lopsided and not square, so that a flip or a transposition shows. */
#define K "2 -0.75 0; 0.25 6 -3"
#define BINOMIAL "0.125 0.25 0.125; 0.125 0.25 0.125"
#define COMMAS "commas could be decimal marks or separators"
#define LEFT_OUT "values were left out (...)"

/* clang-format off */
const Form forms_of_tools[] = {
  READ ("numpy-print", "[[ 2.   -0.75  0.  ]\n [ 0.25  6.   -3.  ]]", K),
  READ ("numpy-repr", "array([[ 2.  , -0.75,  0.  ],\n       [ 0.25,  6.  , -3.  ]], dtype=float32)", K),
  READ ("numpy-wrapped", "[[ 2.   -0.75\n   0.  ]\n [ 0.25  6.\n  -3.  ]]\n", K),
  READ ("savetxt", "2.000e+00 -7.500e-01 0.000e+00\n2.500e-01 6.000e+00 -3.000e+00\n", K),
  READ ("savetxt-header", "# 2 rows, gain=4.5\n2,-0.75,0\n0.25,6,-3\n", K),
  READ ("csv-bom-crlf", "\357\273\2772.0,-0.75,0.0\r\n0.25,6.0,-3.0\r\n", K),
  READ ("json", "[[2, -0.75, 0], [0.25, 6, -3]]", K),
  READ ("german-csv", "2;-0,75;0\r\n0,25;6;-3\r\n", K),
  READ ("utf-16", "\377\3761\0\t\0002\0\r\0\n\0003\0\t\0.\0005\0", "1 2; 3 0.5"),
  READ ("clipboard", "2\t-0,75\t\r\n0,25\t6\t-3\r\n", K),
  READ ("title-and-empty-rows", "Edge finder,,\n,,\n2,-0.75,0\n0.25,6,-3\n,,\n", K),
  READ ("pandas", ",0,1,2\n0,2.0,-0.75,0.0\n1,0.25,6.0,-3.0\n", K),
  READ ("fractions", "1/8 1/4 1/8\n1/8 2/8 1/8\n", BINOMIAL),
  READ ("factor-before", "1/8 * [1 2 1; 1 2 1]", BINOMIAL),
  READ ("factor-after", "g = [1 2 1; 1 2 1]/8; % smooth", BINOMIAL),
  READ ("matlab", "w = [2 -0.75 0; 0.25 6 -3];", K),
  READ ("imagemagick-dash", "3x2: 2,-0.75,- 0.25,6,-3", K),
  READ ("imagej-macro", "text1=[2 -0.75 0\\n0.25 6 -3\\n]", K),
  READ ("imagemagick", "3x2: 2,-0.75,0 0.25,6,-3", K),
  READ ("opencv-cout", "[2, -0.75, 0;\n 0.25, 6, -3]", K),
  READ ("opencv-yaml", "%YAML:1.0\n---\nw: !!opencv-matrix\n   rows: 2\n   cols: 3\n   dt: d\n"
                       "   data: [ 2., -7.5e-01,\n      0., 2.5e-01,\n      6., -3. ]\n", K),
  READ ("c-array", "static const float w[2][3] = {{2.f, -3.0f/4, 0}, {.25f, 6, -3}};", K),
  READ ("typeset", "2\u00a0\u20130.75\u20090\n0.25\u00a06\u00a0\u22123\n", K),
  READ ("column", "3;5;4\n", "3; 5; 4"),
  READ ("pairs", "7,1;2,8;4,4\n", "7 1; 2 8; 4 4"),
  REFUSE ("numpy-elided", "[[0.1 0.2 ... 0.2 0.1]\n ...\n [0.1 0.2 ... 0.2 0.1]]", "line 1: " LEFT_OUT),
  REFUSE ("commas-and-spaces", "2,5 1,5 3,5", "line 1: " COMMAS),
  REFUSE ("decimal-row", "0,2;0,6;0,2\n", "line 1: " COMMAS),
  REFUSE ("flat-square", "0 1 0 1 4 1 0 1 0\n", "one row or a square? Write 9x1: or 3x3: in front"),
  REFUSE ("wikipedia", "[ 1 0 \u22121 2 0 \u22122 1 0 \u22121 ]", "one row or a square?"),
  REFUSE ("ragged", "4 5 6 7\n1 2 3\n4 5 6 7\n", "line 2: row 2 has 3 values, not 4"),
  REFUSE ("typo", "0 1\n1 0\n1O 1\n", "line 3: \"1O\" is not a number"),
  REFUSE ("matlab-blocks", "w =\n\n  Column 1\n\n  1\n  2\n\n  Column 2\n\n  3\n  4\n", "line 8: \"Column\""),
  REFUSE ("vips", "3 2\n2 -0.75 0\n0.25 6 -3\n", "line 2: row 2 has 3 values, not 2"),
  { 0 },
};

const Form forms_related[] = {
  READ ("one-number", "5", "5"),
  READ ("one-row", "1,2,3,4", "1 2 3 4"),
  READ ("sixteen", "1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1", "1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1"),
  READ ("nine-with-size", "9x1: 1 2 3 4 5 6 7 8 9", "1 2 3 4 5 6 7 8 9"),
  READ ("nine-nested", "[[1 2 3 4 5 6 7 8 9]]", "1 2 3 4 5 6 7 8 9"),
  READ ("nine-down", "1;2;3;4;5;6;7;8;9", "1;2;3;4;5;6;7;8;9"),
  READ ("spellings", "+1 1E1 1d-1 1.e+1F .5 -1 / 4", "1 10 0.1 10 0.5 -0.25"),
  READ ("long-number", "0.50000000000000000000000000000000000000000000000000000000000000000000 1", "0.5 1"),
  READ ("booleans", "[[False  True]\n [ True false]]", "0 1; 1 0"),
  READ ("booleans-plain", "True False\nFALSE TRUE", "1 0; 0 1"),
  READ ("numpy-scalars", "[np.float64(0.5), np.int64(-2)]", "0.5 -2"),

  READ ("old-mac", "2 -0.75 0\r0.25 6 -3\r", K),
  READ ("doubled-cr", "2,-0.75,0\r\r\n0.25,6,-3\r\r\n", K),
  READ ("line-separator", "2 -0.75 0\u20280.25 6 -3", K),
  READ ("utf-16-be", "\376\377\0001\0 \x22\x12\0002", "1 -2"),
  READ ("other-digits", "\uff12\uff0c\uff0d\uff10\uff0e\uff15\n\u0663,\u0660\u066b\u0665", "2 -0.5; 3 0.5"),
  READ ("code-fence", "```text\n2 -0.75 0\n0.25 6 -3\n```\n", K),
  READ ("windows-1252", "Sch\344rfe\n2\240\2260.75 0\n0.25 6 -3", K),

  READ ("comments", "// a\n2 -0.75 0 # b, 1\n% c 2\n/* 3\n4 */0.25 /* 5 */ 6 -3 %d", K),
  READ ("comment-in-capitals", "#INFO\n#NVIDIA\n1 2", "1 2"),
  READ ("comment-with-bracket", "[[2, -0.75, 0], # [top]\n [0.25, 6, -3]] # ...", K),
  READ ("trailing-commas", "2,-0.75,0,\n0.25,6,-3,\n", K),
  READ ("some-trailing-commas", "2, -0.75, 0,\n0.25, 6, -3", K),
  READ ("trailing-commas-nested", "[\n  [2, -0.75, 0,],\n  [0.25, 6, -3,],\n]", K),
  READ ("trailing-semicolons", "2 -0.75 0;\n0.25 6 -3;\n", K),
  READ ("trailing-semicolon-cells", "2;-0,75;0;\n0,25;6;-3;\n", K),
  READ ("semicolons-and-a-newline", "1,2,3;4,5,6;\n7,8,9", "1 2 3; 4 5 6; 7 8 9"),
  READ ("matlab-two-rows-a-line", "[1 2; 3 4\n5 6; 7 8]", "1 2; 3 4; 5 6; 7 8"),
  READ ("matlab-continued", "w = ...\n[2 -0.75 0; ...\n 0.25 6 -3]", K),
  READ ("matlab-display", "w =\n\n   1.0e+01 *\n\n   0.5   1.0\n   2.0     0\n", "5 10; 20 0"),
  READ ("julia", "2\u00d73 Matrix{Float64}:\n 2.0 -0.75 0.0\n 0.25 6.0 -3.0", K),

  READ ("quoted", "\"2\",\"-0,75\",\"\"\n\"0.25\",\"6\",\"-3\"\n", K),
  READ ("quoted-alone", "\"0,5\"", "0.5"),
  READ ("quoted-with-semicolons", "\"2\";\"-0,75\";0\n'0,25';6;-3", K),
  READ ("quoted-whole", "'3x2: 2,-0.75,0 0.25,6,-3'", K),
  READ ("decimal-exponent", "2;-7,5E-01;0\n2,5E-01;6;-3", K),
  READ ("decimal-tabs-one-line", "0,25\t0,5\t0,25", "0.25 0.5 0.25"),
  READ ("zero-first-csv", "0,1\n1,0\n", "0 1; 1 0"),
  READ ("zero-first-bracketed", "[0,1;1,0]", "0 1; 1 0"),
  READ ("zero-first-spaced", "0, 1; 1, 0", "0 1; 1 0"),
  READ ("zero-first-sized", "2x2: 0,1;1,0", "0 1; 1 0"),
  READ ("aligned-csv", " 1,10, 1\n10,99,10", "1 10 1; 10 99 10"),

  READ ("empty-cells", ",1,\n1,,1\n,1,\n", "0 1 0; 1 0 1; 0 1 0"),
  READ ("empty-row", "1;2\n;\n-1;-2", "1 2; 0 0; -1 -2"),
  READ ("empty-in-column", "1;;-1", "1; 0; -1"),
  READ ("diagonal-tabs", "0,5\t\n\t0,5\n", "0.5 0; 0 0.5"),
  READ ("diagonal-semicolons", "0,5;\n;0,5\n", "0.5 0; 0 0.5"),
  READ ("empty-margins", ",,,,\n,2,-0.75,0,\n,0.25,6,-3,\n,,,,", K),
  READ ("indented-csv", "\t1,2\n\t3,4", "1 2; 3 4"),
  READ ("tabs-after-commas", "1,\t2\n3,\t4", "1 2; 3 4"),
  READ ("tabs-and-spaces", "2\t-0.75 0\n\t0.25 6\t-3", K),
  READ ("tabs-in-brackets", "[2\t-0.75\t0\n\t0.25\t\t6\t-3]", K),

  READ ("titles", "My kernel\nsigma = 1.5\nshape: (2, 3)\nrange: [-3, 6]\n2 -0.75 0\n0.25 6 -3", K),
  READ ("title-with-size", "3x2 edge finder\n2 -0.75 0\n0.25 6 -3", K),
  READ ("title-with-numbers", "Binomial 1 2 1\n1 2 1\n2 4 2", "1 2 1; 2 4 2"),
  READ ("title-like-a-value", "True north\n1 2", "1 2"),
  READ ("title-quoted", "\"Edges, v2\",,\n2,-0.75,0\n0.25,6,-3", K),
  READ ("title-centred", ",Edges,\n2,-0.75,0\n0.25,6,-3", K),
  READ ("title-over-one-row", "Blur;;\n0,25;0,5;0,25", "0.25 0.5 0.25"),
  READ ("excel-separator", "sep=;\n2;-0,75;0\n0,25;6;-3", K),
  READ ("column-names", "a,b,c\n2,-0.75,0\n0.25,6,-3", K),
  READ ("r-csv", "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",2,-0.75,0\n\"2\",0.25,6,-3\n", K),
  READ ("pandas-tabs", "\t0\t1\t2\n0\t2\t-0,75\t0\n1\t0,25\t6\t-3\n", K),
  READ ("not-a-header", ",1,0\n2,3,4", "0 1 0; 2 3 4"),

  READ ("python-source", "import numpy as np\nw = np.array([[1, 2, 1],\n [1, 2, 1]], np.float32) / 8", BINOMIAL),
  READ ("tuples", "((2, -0.75, 0), (0.25, 6, -3))", K),
  READ ("torch", "tensor([[ 2.00, -0.75,  0.00],\n [ 0.25,  6.00, -3.00]], device='cuda:0')", K),
  READ ("rows-in-brackets", "[2 -0.75 0]\n[0.25 6 -3]", K),
  READ ("c-flat", "double w[2][3] =\n{ 2, -0.75, 0, 0.25, 6, -3 };", K),
  READ ("c-lines", "float w[] = {\n\t2, -0.75, 0,\n\t0.25, 6, -3,\n};", K),
  READ ("yaml-flow", "kernel: [[2, -0.75, 0], [0.25, 6, -3]]", K),
  READ ("named-plain", "w = 2 -0.75 0\n0.25 6 -3", K),
  READ ("factor-in-parentheses", "(1/8) .* [1 2 1; 1 2 1]", BINOMIAL),
  READ ("factor-typeset", "1\u20448 \u00d7 [1 2 1; 1 2 1]", BINOMIAL),
  READ ("factor-unmarked", "0.125 [1 2 1; 1 2 1]", BINOMIAL),
  READ ("factors-in-order", "[1 2 1; 1 2 1] / 4 / 4 * 2", BINOMIAL),
  READ ("negated", "-[1 2]", "-1 -2"),
  READ ("size-of-square", "2: 1 2 3 4", "1 2; 3 4"),
  READ ("size-on-its-line", "3 \u00d7 2\n2 -0.75 0\n0.25 6 -3", K),
  READ ("size-with-wrapping", "3x2:\n2 -0.75 0 0.25\n6 -3", K),
  { 0 },
};

const Form forms_refused[] = {
  REFUSE ("nothing", " \n# only this\n", "no values"),
  REFUSE ("empty-brackets", "[]", "no values"),
  REFUSE ("only-words", "\nsharpen please", "line 2: \"sharpen\" is not a number"),
  REFUSE ("binary", "1 2\0 3", "binary data"),
  REFUSE ("broken-utf-16", "\377\3761\0002", "binary data"),

  REFUSE ("nan", "1 2\n3 NaN", "line 2: \"NaN\" is not a finite number"),
  REFUSE ("nan-first", "nan 2\n3 4", "line 1: \"nan\" is not a finite number"),
  REFUSE ("infinity-first", "-inf\n3", "line 1: \"-inf\" is not a finite number"),
  REFUSE ("overflow", "1e999 1", "\"1e999\" is not a finite number"),
  REFUSE ("over-zero", "1/0 1", "\"1/0\" is not a finite number"),
  REFUSE ("factor-zero", "[1 2]/0", "not finite"),
  REFUSE ("factor-overflow", "[1e300 2]*1e300", "not finite"),
  REFUSE ("spreadsheet-error", "1,#DIV/0!\n2,#DIV/0!", "line 1: \"#DIV/0!\""),
  REFUSE ("spreadsheet-error-first", "#N/A,1\n2,3", "line 1: \"#N/A\""),
  REFUSE ("windows-infinity", "1 1.#INF", "\"1.#INF\""),
  REFUSE ("percentages", "25% 50% 25%", "\"25%\" is not a number"),
  REFUSE ("percentages-spaced", "25 %\t50 %", "\"%\" is not a number"),
  REFUSE ("hexadecimal", "1 0x10", "\"0x10\" is not a number"),
  REFUSE ("subtraction", "[1 - 2]", "\"-\" is not a number"),
  REFUSE ("run-together", "1-2 3", "\"1-2\" is not a number"),
  REFUSE ("thousands", "1.000,5;2\n3;4", "\"1.000,5\" is not a number"),
  REFUSE ("thousands-spaced", "1 000;2\n3;4", "line 1"),
  REFUSE ("typo-first", "l 2 1\n2 4 2\n1 2 1", "line 1: \"l\" is not a number"),
  REFUSE ("typo-first-digit", "1o 2\n3 4", "line 1: \"1o\" is not a number"),
  REFUSE ("missing-first", "None,2\n3,4", "line 1: \"None\" is not a number"),
  REFUSE ("word-in-first-cell", "about 1;2;3\n4;5;6", "line 1: \"about\" is not a number"),
  REFUSE ("quoted-word", "1,\"two\"", "\"two\" is not a number"),
  REFUSE ("control-characters", "1 \033[2J", "\"?\" is not a number"),
  REFUSE ("footer", "1 2\n3 4\nsum 10", "line 3: \"sum\" is not a number"),

  REFUSE ("decimal-pair", "0,5", COMMAS),
  REFUSE ("decimal-negative", "-0,5;2,0;-0,5", COMMAS),
  REFUSE ("decimal-spaces", "1 2\n0,5 1", "line 2: " COMMAS),
  REFUSE ("decimal-list", "0,25, 0,5, 0,25", COMMAS),
  REFUSE ("decimal-column", "0,25\n0,5\n0,25", COMMAS),
  REFUSE ("decimal-padded", "1,05\n2,5", COMMAS),
  REFUSE ("rows-or-cells", "1 2; 3 4\n5 6; 7 8", "line 1: \"1 2\" is not a number"),

  REFUSE ("flat-25", "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1", "Write 25x1: or 5x5:"),
  REFUSE ("flat-c", "int w[9] = {1,1,1,1,1,1,1,1,1};", "one row or a square?"),
  REFUSE ("long-row", "1 2\n3 4\n5 6 7", "line 3: row 3 has 3 values, not 2"),
  REFUSE ("short-row", "[[1 2]\n\n[3]]", "line 3: row 2 has 1 value, not 2"),
  REFUSE ("forgotten-value", "1,2,1,\n2,4,\n1,2,1,", "row 2 has 2 values, not 3"),
  REFUSE ("empty-nested-row", "[[1],[]]", "row 2 has no values"),
  REFUSE ("header-or-zero", ",0,1\n-2,0,2\n5,0,1", "line 3: the table seems to have a header"),

  REFUSE ("size-too-few", "3x3: 1 2 3", "the size 3x3 needs 9 values, not 3"),
  REFUSE ("size-swapped", "2x3:\n1 2 3\n4 5 6", "(width first) does not match"),
  REFUSE ("size-against-brackets", "int w[1][4] = {{1,2},{3,4}};", "does not match"),
  REFUSE ("size-zero", "0x3: 1", "no values"),
  REFUSE ("size-huge", "99999999999999999999x2: 1", "a side can be at most 1023"),
  REFUSE ("size-with-origin", "2x1+0+0: 1,2", "\"2x1+0+0:\" is not a number"),

  REFUSE ("unclosed", "\n[[1 2] [3 4]", "line 2: \"[\" is not closed"),
  REFUSE ("unclosed-call", "array([1, 2], dtype=int", "\"(\" is not closed"),
  REFUSE ("unclosed-comment", "1 2\n/* 3 4", "line 2: a comment is not closed"),
  REFUSE ("mismatched", "[1 2}", "\"}\" was not expected"),
  REFUSE ("unopened", "1 2]", "line 1"),
  REFUSE ("three-axes", "[[[1],[2]]]", "three deep"),
  REFUSE ("transposed", "[1 2; 3 4]'", "\"'\" was not expected"),
  REFUSE ("transposed-numpy", "np.array([[1, 2]]).T", "\".T\" was not expected"),
  REFUSE ("two-kernels", "x = [1 2];\ny = [3 4];", "line 2: \"y = [3 4];\" was not expected"),
  REFUSE ("other-function", "np.ones((3, 3)) / 9", "line 1"),
  REFUSE ("other-function-wrapped", "np.flip([\n[1, 2],\n[3, 4]\n])", "line 4"),
  REFUSE ("call-without-brackets", "array(5)", "a bracket must follow"),
  REFUSE ("named-kernel", "Ring:2,3", "is not a number"),
  REFUSE ("elided-rows", "[[1 2]\n ...\n [3 4]]", "line 2: " LEFT_OUT),
  REFUSE ("elided-typeset", "1 2 \u2026 9", LEFT_OUT),
  REFUSE ("matrix-market", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5", "Matrix Market"),
  { 0 },
};
/* clang-format on */

double *
kernel_parse (const char *kernel, int *width, int *height)
{
  double *values = g_new0 (double, strlen (kernel) + 1);
  int count = 0;

  *height = 1;
  for (char *at = (char *)kernel; *at; count++)
    {
      values[count] = g_ascii_strtod (at, &at);
      *height += *at == ';';
      at += *at == ';';
    }
  *width = count / *height;
  g_assert_cmpint (*width * *height, ==, count);
  return values;
}

void
forms_add_tests (const char *prefix, const Form *forms, GTestDataFunc test)
{
  for (const Form *form = forms; form->name; form++)
    {
      g_autofree char *path = g_strconcat (prefix, form->name, NULL);

      g_test_add_data_func (path, form, test);
    }
}
