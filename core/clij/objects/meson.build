core_sources += files(
  'devices.c',
  'image-desc.c',
  'image-transfer.c',
  'image.c',
  'kernel-args.c',
  'kernel-launch.c',
  'kernel.c',
  'object.c',
  'queue.c',
)
