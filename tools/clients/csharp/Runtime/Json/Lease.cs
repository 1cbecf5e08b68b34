using System;

namespace Tickbox
{
    /// <summary>
    /// Lets a struct that points into reused memory notice that the memory has moved on.
    /// </summary>
    internal sealed class Lease
    {
        private readonly string expiredMessage;

        public Lease(string expiredMessage)
        {
            this.expiredMessage = expiredMessage;
        }

        public int Term { get; private set; }

        public void Expire() => Term = unchecked(Term + 1);

        public void Check(int term)
        {
            if (term != Term) throw new InvalidOperationException(expiredMessage);
        }
    }
}
