metainfo = files('org.gegl_gpu.GeglGpu.metainfo.xml')
install_data(metainfo, install_dir: get_option('datadir') / 'metainfo')
install_subdir('examples', install_dir: get_option('datadir') / 'gegl-gpu')
install_man('gegl-gpu.1')
install_data('completion.bash',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
  rename: 'gegl-gpu',
)

# What package/gather.sh copies out of the build folder.
user_files = [gegl_gpu_module, catalogues]
foreach optional : ['gimp2_plug_in', 'gegl_gpu_cli', 'gegl_gpu_apply']
  user_files += get_variable(optional, [])
endforeach
alias_target('user-files', user_files)
