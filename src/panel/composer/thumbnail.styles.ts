import { css } from 'lit';

export const thumbnailStyles = css`
  .frame {
    --_thumbnail: 56px;
    /* Grey, so that both white and black show on it. */
    --_chequer: repeating-conic-gradient(#a9aeb8 0 25%, #c9cdd4 0 50%) 0 0 / 16px 16px;
  }
  .thumbnail {
    min-width: 32px;
    max-width: 100%;
    height: var(--_thumbnail);
    padding: 0;
    overflow: hidden;
    cursor: zoom-in;
  }
  .thumbnail canvas {
    display: block;
    width: auto;
    max-width: calc(var(--_thumbnail) * 2);
    height: auto;
    max-height: calc(var(--_thumbnail) - 2px);
    border: 0;
    border-radius: 0;
    background: var(--_chequer);
  }
`;
