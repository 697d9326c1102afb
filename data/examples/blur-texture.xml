<?xml version="1.0" encoding="UTF-8"?>
<!-- Blurs across the edges, so that the texture still tiles without a seam. -->
<gegl>
  <ocl:gpu-gaussian sigma="3" border="wrap"/>
  <gegl:load path="stones.png"/>
</gegl>
