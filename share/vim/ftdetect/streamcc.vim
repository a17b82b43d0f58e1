autocmd BufNewFile,BufRead *.sk,*.br setfiletype streamcc
