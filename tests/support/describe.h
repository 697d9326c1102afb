/* Properties as text. */
#pragma once

#include <gegl.h>

/* The name, the node's value, and the range or the choices: "radius=int(4)0..2000", "flip=false",
 * "kernel=string(1 2)", "border-color=color(0,0,0,0)" or "precision=input{0:input,1:float}". */
char *ggpu_test_describe_property (GeglNode *node, GParamSpec *spec);
