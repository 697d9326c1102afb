catalogues = []
if find_program('msgfmt', required: false).found()
  catalogues = import('i18n').gettext('gegl-gpu',
    preset: 'glib',
    args: ['--add-location=file', '--copyright-holder=the gegl-gpu contributors'],
  )[0]
endif
