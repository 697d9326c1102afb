catalogues = []
if find_program('msgfmt', required: false).found()
  catalogues = import('i18n').gettext('gegl-gpu',
    preset: 'glib',
    args: ['--add-location=file', '--foreign-user'],
  )[0]
endif
