<?xml version="1.0" encoding="UTF-8"?>
<!-- Gathers each star's light back into a point. Run it in this folder. -->
<gegl>
  <ocl:gpu-deconvolve psf="custom" kernel-file="psf.txt" iterations="100" light="stored"/>
  <gegl:load path="telescope.png"/>
</gegl>
