<?xml version="1.0" encoding="UTF-8"?>
<!-- Widens dark lines by 1.5 pixels on each side. -->
<gegl>
  <ocl:gpu-min shape="disc" radius="1.5"/>
  <gegl:load path="drawing.png"/>
</gegl>
