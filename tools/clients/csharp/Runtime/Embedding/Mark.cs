using System;

namespace Tickbox
{
    /// <summary>A moment of one simulation, kept in native memory.</summary>
    public sealed class Mark : IDisposable
    {
        private readonly MarkHandle handle;

        internal Mark()
        {
            IntPtr mark;
            Api.Check(Api.tickbox_mark_new(out mark));
            handle = new MarkHandle(mark);
        }

        internal MarkHandle Handle => handle.IsClosed ? throw new ObjectDisposedException(nameof(Mark)) : handle;

        public void Dispose() => handle.Dispose();
    }
}
