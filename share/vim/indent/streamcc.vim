runtime! indent/c.vim
