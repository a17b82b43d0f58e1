" Comments, includes and matching of brackets are C's.
runtime! ftplugin/c.vim
