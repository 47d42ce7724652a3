--- Recognises NIR by its extension, and logs by how they start.
local M = {}

--- Drivers print some chatter before the first shader.
local LINES_SEARCHED = 200

local DUMP_LINES = {
  'shader: MESA_SHADER_%u[%u_]*%s*$',
  'block b[%l_]*0:',
  '^NIR validation failed ',
  '^NIR %(.*%) for .* shader:',
}

---@param buffer integer
---@return string? filetype
local function detect(_, buffer)
  if not buffer or not vim.api.nvim_buf_is_loaded(buffer) then
    return nil
  end
  for _, line in ipairs(vim.api.nvim_buf_get_lines(buffer, 0, LINES_SEARCHED, false)) do
    for _, pattern in ipairs(DUMP_LINES) do
      if line:find(pattern) then
        return 'nir'
      end
    end
  end
end

function M.register()
  vim.filetype.add({
    extension = { nir = 'nir' },
    pattern = {
      ['.*%.log'] = detect,
      ['.*%.txt'] = detect,
      -- Neovim keeps one handler for each pattern, so a plain `.*` could displace another plugin's.
      ['.*.?'] = { detect, { priority = -math.huge } },
    },
  })
end

return M
