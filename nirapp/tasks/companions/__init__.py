"""The companion studies: named columns and photographs in place of spectra."""
