<?xml version="1.0" encoding="UTF-8"?>
<!-- Removes the grain and the coloured blotches of a picture taken at a high ISO setting. -->
<gegl>
  <ocl:gpu-denoise noise="0.06" border="reflect"/>
  <gegl:load path="noisy.jpg"/>
</gegl>
