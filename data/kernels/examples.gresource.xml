<?xml version="1.0" encoding="UTF-8"?>
<!-- These run on a CPU device unasked, so each must be safe and quick for any arguments. -->
<gresources>
  <gresource prefix="/gegl-gpu/examples">
    <file>despeckle.cl</file>
    <file>difference.cl</file>
    <file>kuwahara.cl</file>
    <file>unsharp.cl</file>
  </gresource>
</gresources>
