<?xml version="1.0" encoding="UTF-8"?>
<!-- Undoes a straight movement of the camera. Run it in this folder. -->
<gegl>
  <ocl:gpu-deconvolve psf="motion" size="11" angle="20" iterations="60" damping="0.002"/>
  <gegl:load path="shaken.jpg"/>
</gegl>
