<?xml version="1.0" encoding="UTF-8"?>
<!-- Keeps what is smaller than the disc, the cells, and drops the uneven illumination. -->
<gegl>
  <ocl:gpu-morphology mode="top-hat" shape="disc" radius="12" light="stored"/>
  <gegl:load path="cells.png"/>
</gegl>
