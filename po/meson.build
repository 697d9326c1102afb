catalogues = []
if find_program('msgfmt', required: false).found()
  catalogues = import('i18n').gettext('gegl-gpu', languages: [])[0]
endif
