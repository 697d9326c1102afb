<?xml version="1.0" encoding="UTF-8"?>
<!-- Shows point sources as a lens with this point spread function would. Run it in this folder. -->
<gegl>
  <ocl:gpu-filter2d kernel-file="psf.txt" flip="true" normalize="true" light="stored"
                    border="constant" scale="12"/>
  <gegl:load path="stars.png"/>
</gegl>
