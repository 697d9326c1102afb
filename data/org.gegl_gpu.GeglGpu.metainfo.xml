<?xml version="1.0" encoding="UTF-8"?>
<!-- The translations are model-made. -->
<component type="addon">
  <id>org.gegl_gpu.GeglGpu</id>
  <extends>org.gimp.GIMP</extends>
  <name>gegl-gpu</name>
  <summary>Fast, exact blur, median, morphology, edge and convolution filters</summary>
  <summary xml:lang="de">Schnelle, exakte Filter für Unschärfe, Median, Morphologie, Kanten und Faltung</summary>
  <summary xml:lang="es">Filtros rápidos y exactos de desenfoque, mediana, morfología, bordes y convolución</summary>
  <summary xml:lang="fr">Filtres rapides et exacts de flou, médiane, morphologie, contours et convolution</summary>
  <description>
    <p>
      Adds a GPU submenu to GIMP's Filters menu, and the same operations to GEGL. They work at
      every bit depth, on a graphics card through OpenCL or else on the processor.
    </p>
  </description>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>LGPL-3.0-or-later</project_license>
  <translation type="gettext">gegl-gpu</translation>
</component>
