# POTFILES lists the other sources that have messages.
filter_files = []
foreach name : filter_names
  filter_files += 'operations/gpu-' + name + '.c'
endforeach

catalogues = []
if find_program('msgfmt', required: false).found()
  catalogues = import('i18n').gettext('gegl-gpu',
    preset: 'glib',
    args: ['--add-location=file', '--copyright-holder=the gegl-gpu contributors', filter_files],
  )[0]
endif
